import type { HprofScanner } from "../../formats/hprof/scanner.ts";
import { bytesOfType, HeapTag } from "../../formats/hprof/tags.ts";

/** A place in the file is kept for one node in this many. */
const CHECKPOINT_SHIFT = 4;

/**
 * Numbers the objects of a file, and finds them again. The array that ART invents for a string's characters is part
 * of the string, not a node.
 */
export class ObjectCursor {
  /** The scanner's current object. */
  node = -1;
  /** Bytes of the invented array that the latest `next` passed over, which belongs to the node before; or -1. */
  skippedCharacterBytes = -1;
  /** The id of the current object's invented array, or NaN. */
  inlineId = Number.NaN;

  private readonly checkpoints: number[] = [];

  constructor(readonly scanner: HprofScanner) {}

  next(): boolean {
    const { scanner } = this;
    this.skippedCharacterBytes = -1;
    if (!scanner.next()) return false;
    if (scanner.id === this.inlineId && scanner.tag >= HeapTag.PrimitiveArray) {
      this.skippedCharacterBytes = scanner.length * bytesOfType(scanner.elementType, 0);
      if (!scanner.next()) return false;
    }
    this.inlineId = this.inlineIdOfCurrent();
    if ((++this.node >> CHECKPOINT_SHIFT) * 2 === this.checkpoints.length) {
      this.checkpoints.push(scanner.start, scanner.segmentEnd);
    }
    return true;
  }

  /** Quickest in ascending order. */
  moveTo(node: number): HprofScanner {
    const checkpoint = node >> CHECKPOINT_SHIFT;
    if (node < this.node || checkpoint > (this.node + 1) >> CHECKPOINT_SHIFT) this.restartAt(checkpoint);
    while (this.node < node) if (!this.next()) throw new Error("The heap dump changed while it was being read.");
    return this.scanner;
  }

  /** Moves the scanner to the current string's invented array, if it has one. */
  moveToCharacters(): boolean {
    const { scanner, inlineId } = this;
    if (Number.isNaN(inlineId)) return false;
    const isFound = scanner.next() && scanner.id === inlineId;
    this.forget();
    return isFound;
  }

  /** The scanner is no longer at `node`. */
  forget(): void {
    this.node = 0x3fffffff;
  }

  private restartAt(checkpoint: number): void {
    this.scanner.seek(this.checkpoints[2 * checkpoint], this.checkpoints[2 * checkpoint + 1]);
    this.node = (checkpoint << CHECKPOINT_SHIFT) - 1;
    this.inlineId = Number.NaN;
  }

  /**
   * ART's strings hold count, hash, value and Object's two fields, and value is 16 past the string, or 8 if it is empty.
   * A real object with so many values would cover that address, so this needs no class record, which may come later.
   */
  private inlineIdOfCurrent(): number {
    const { scanner } = this;
    const { window } = scanner;
    if (scanner.tag !== HeapTag.Instance || scanner.length !== 20 || window.idBytes !== 4) return Number.NaN;
    const valueId = window.idAt(window.locate(scanner.dataStart + 8, 4));
    return valueId === scanner.id + 16 || valueId === scanner.id + 8 ? valueId : Number.NaN;
  }
}
