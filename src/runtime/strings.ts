import { stringBytes } from "../heap/shape.ts";
import { type Address, NULL, type Ref } from "../heap/views.ts";
import type { Handle, Handles } from "./handles.ts";
import { Global, LockWord, ObjectLayout } from "./layout.ts";
import { Literals } from "./literals.ts";
import type { Vm } from "./vm.ts";

export const STRING_DESCRIPTOR = "Ljava/lang/String;";

/** Below the engine's limit on the arguments of one call. */
const CHARS_PER_CALL = 8192;

/** Converts and interns strings. guest/dexheap/vm/Strings.java draws their layout. */
export class Strings {
  /** The roots of strings that code names, which live for ever. */
  readonly literals = new Literals();
  /** Finds the literals of a release image, which has too many to list at the start. */
  savedSlotOf: ((text: string) => Address | undefined) | undefined;
  /** Strings that only `intern` has seen, which may die. */
  private readonly interned = new Map<string, Handle>();

  constructor(
    private readonly vm: Vm,
    private readonly weakHandles: Handles,
  ) {}

  read(string: Ref): string {
    const { u8, u16, i32 } = this.vm.views;
    const start = string + ObjectLayout.Data;
    const end = start + i32[(string + ObjectLayout.Length) >> 2];
    const isUtf16 = (i32[(string + ObjectLayout.Lock) >> 2] & LockWord.Utf16) !== 0;
    const units = isUtf16 ? u16.subarray(start >> 1, end >> 1) : u8.subarray(start, end);
    // A TextDecoder would replace lone surrogates.
    if (units.length <= CHARS_PER_CALL) return Reflect.apply(String.fromCharCode, undefined, units);
    let text = "";
    for (let at = 0; at < units.length; at += CHARS_PER_CALL) {
      text += Reflect.apply(String.fromCharCode, undefined, units.subarray(at, at + CHARS_PER_CALL));
    }
    return text;
  }

  /** Null for undefined. */
  create(text: string | undefined): Ref {
    return text === undefined ? NULL : this.build(text, false);
  }

  /** `String.intern`: answers with the root that holds the result. */
  internedSlot(string: Ref): Address {
    const text = this.read(string);
    const slot = this.literals.get(text) ?? this.interned.get(text) ?? this.savedSlotOf?.(text);
    if (slot !== undefined) return slot;
    const handle = this.weakHandles.create(NULL);
    this.vm.heap.storeRef(handle, string);
    this.interned.set(text, handle);
    return handle;
  }

  /** The interned string with this text, kept for ever. Never collects. */
  literal(text: string): Ref {
    return this.vm.views.loadRef(this.literalSlot(text));
  }

  literalSlot(text: string): Address {
    const known = this.literals.get(text) ?? this.savedSlotOf?.(text);
    if (known !== undefined) return known;
    const slot = this.vm.roots.allocate(4);
    const handle = this.interned.get(text);
    this.vm.heap.storeRef(slot, handle === undefined ? this.build(text, true) : this.weakHandles.release(handle));
    this.interned.delete(text);
    this.literals.set(text, slot);
    return slot;
  }

  /** A string of zero bytes, or NULL if the heap is full. */
  tryAllocate(byteLength: number, wantedFlags: number, isImmortal = false): Ref {
    const { heap, linker, views } = this.vm;
    const { record, baseBytes } = linker.bootClass(STRING_DESCRIPTOR);
    const flags = wantedFlags || views.i32[Global.PlainStringFlags >> 2];
    const bytes = stringBytes(byteLength >>> 0, (flags & LockWord.Padded) !== 0, baseBytes);
    const string = isImmortal
      ? heap.allocateImmortal(record, bytes, byteLength)
      : heap.allocate(record, bytes, byteLength);
    if (string !== NULL) views.i32[(string + ObjectLayout.Lock) >> 2] = flags;
    return string;
  }

  forgetDead(): void {
    for (const [text, handle] of this.interned) {
      if (this.weakHandles.get(handle) !== NULL) continue;
      this.weakHandles.release(handle);
      this.interned.delete(text);
    }
  }

  /** Keeps every interned string for ever, as a boot image must. */
  keepAll(): void {
    for (const text of [...this.interned.keys()]) this.literalSlot(text);
  }

  private build(text: string, isImmortal: boolean): Ref {
    let union = 0;
    // A NUL counts as non-ASCII, as it does on ART.
    for (let i = 0; i < text.length; i++) union |= text.charCodeAt(i) || 0x80;
    const shift = union > 0xff ? 1 : 0;
    const flags = shift === 1 ? LockWord.Utf16 : union >> 7;
    const string = this.vm.objects.orOutOfMemory(this.tryAllocate(text.length << shift, flags, isImmortal));
    const units = shift === 1 ? this.vm.views.u16 : this.vm.views.u8;
    const first = (string + ObjectLayout.Data) >> shift;
    for (let i = 0; i < text.length; i++) units[first + i] = text.charCodeAt(i);
    return string;
  }
}
