// A message within a family. Both ends lay out a class alike, so an object travels as its own words.
import type { Parcel } from "../protocol.ts";

/** How the receiver gets an object. */
export type Recipe =
  /** From its words. `baseBytes` guards against a class file that has changed since the sender loaded it. */
  | { readonly kind: "copy"; readonly descriptor: string; readonly baseBytes: number }
  | { readonly kind: "class"; readonly descriptor: string }
  /** The receiver's own constant: a static field of that class, or an element of it. */
  | { readonly kind: "constant"; readonly descriptor: string; readonly field: string; readonly element?: number }
  | {
      readonly kind: "bytes";
      readonly descriptor: string;
      readonly bytes: Uint8Array<ArrayBuffer>;
      readonly lock: number;
    };

export interface Graph {
  readonly recipes: readonly Recipe[];
  readonly objectCount: number;
  /**
   * For each object, starting with the message, the index of its recipe. For a copy there follow its size in words,
   * and its words from the lock word on, with every reference null. Then come the references of all the copies, in the
   * order of `forEachSlot`: each is an object's position counted from 1, or 0.
   */
  readonly words: Int32Array;
}

export type GraphParcel = Parcel<Graph>;

export const UNSENDABLE = "dexheap.isolate.UnsendableException";

/** Below this many words, a loop is faster than making a view. */
export const BULK_WORDS = 64;
