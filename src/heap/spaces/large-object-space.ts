/** Objects with pages of their own. They never move. */
import { alignUp, LARGE_OBJECT_BYTES, MARK_BITMAP } from "../layout.ts";
import { type Address, NULL, type Ref } from "../views.ts";
import { clearMark, isMarked, setMark } from "./mark-bitmap.ts";
import { PageKind, type PagePool } from "./page-pool.ts";
import type { ObjectVisitor, Space } from "./space.ts";

const ANDROID_PAGE_BYTES = 4096;

/** ART charges whole pages for a large primitive array or string, and the bare size for everything else. */
export function chargeFor(bytes: number, isPrimitiveData: boolean): number {
  return isPrimitiveData && bytes >= LARGE_OBJECT_BYTES ? alignUp(bytes, ANDROID_PAGE_BYTES) : bytes;
}

interface LargeObject {
  readonly object: Ref;
  readonly bytes: number;
  readonly charge: number;
}

export class LargeObjectSpace implements Space {
  usedBytes = 0;

  private young: LargeObject[] = [];
  private old: LargeObject[] = [];

  constructor(private readonly pool: PagePool) {}

  get charges(): number[] {
    return this.young.concat(this.old).map(({ charge }) => charge);
  }

  /** Zeroed and not marked. */
  tryAllocate(bytes: number, charge: number): Ref {
    const object = this.pool.tryAcquireRun(bytes, PageKind.Large);
    if (object === NULL) return NULL;
    this.old.push({ object, bytes, charge });
    this.usedBytes += charge;
    return object;
  }

  /** One that is young until it survives a scavenge. */
  tryAllocateYoung(bytes: number, charge: number): Ref {
    const object = this.pool.tryAcquireRun(bytes, PageKind.YoungLarge);
    if (object === NULL) return NULL;
    setMark(this.pool.views, object);
    this.young.push({ object, bytes, charge });
    this.usedBytes += charge;
    return object;
  }

  /** Frees those whose first page the scavenger did not relabel, and returns the size of the rest. */
  sweepYoung(): number {
    let survivedBytes = 0;
    for (const entry of this.young) {
      if (this.pool.kindAt(entry.object) === PageKind.YoungLarge) {
        this.free(entry);
        continue;
      }
      this.pool.relabel(entry.object, entry.bytes, PageKind.Large);
      this.old.push(entry);
      survivedBytes += entry.bytes;
    }
    this.young = [];
    return survivedBytes;
  }

  /** There must be no young objects. */
  prepareToMark(): void {
    for (const { object } of this.old) clearMark(this.pool.views, object);
  }

  /** Frees those that are not marked in `bitmap`. */
  sweep(bitmap: Address = MARK_BITMAP): void {
    const entries = this.old;
    this.old = [];
    for (const entry of entries) {
      if (isMarked(this.pool.views, entry.object, bitmap)) this.old.push(entry);
      else this.free(entry);
    }
  }

  forEachObject(visit: ObjectVisitor): void {
    for (const { object } of this.young.concat(this.old)) visit(object);
  }

  /** Forgets every object without freeing it. There must be no young ones. */
  abandonPages(): void {
    this.old = [];
    this.usedBytes = 0;
  }

  private free({ object, bytes, charge }: LargeObject): void {
    clearMark(this.pool.views, object);
    this.pool.release(object, bytes);
    this.usedBytes -= charge;
    this.pool.freedLarge.objects++;
    this.pool.freedLarge.bytes += charge;
  }
}
