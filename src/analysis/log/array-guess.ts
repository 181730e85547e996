// What an allocation's size suggests. An array's elements follow a header of 12 or 16 bytes, and ART may round the
// total up to 8, so a size leaves a few lengths possible. Collections grow through known series of lengths.

export type ArrayGuess =
  | { readonly kind: "bitmap"; readonly width: number; readonly height: number }
  | { readonly kind: "string-builder"; readonly type: "char" | "byte"; readonly length: number }
  | { readonly kind: "array-list"; readonly length: number }
  /** A buffer or a hash table that doubles. */
  | { readonly kind: "power-of-two"; readonly dataBytes: number }
  | { readonly kind: "any"; readonly dataBytes: number };

/** Below this an allocation can be any object, and is not worth a guess. */
const MIN_ARRAY_BYTES = 4096;
const ASPECT_RATIOS = [
  [4, 3],
  [16, 9],
  [3, 2],
  [1, 1],
  [2, 1],
  [20, 9],
  [13, 6],
  [16, 10],
] as const;

/** The likeliest first. */
export function guessArray(requestedBytes: number, runtime: "art" | "dalvik" | "external"): ArrayGuess[] {
  if (requestedBytes < MIN_ARRAY_BYTES) return [];
  const mostBytes = requestedBytes - { art: 12, dalvik: 16, external: 0 }[runtime];
  const isRounded = runtime === "art" && requestedBytes % 8 === 0;
  const candidates = Array.from({ length: isRounded ? 8 : 1 }, (_, padding) => mostBytes - padding);
  const guesses = candidates.flatMap((dataBytes): ArrayGuess[] => {
    if (Number.isInteger(Math.log2(dataBytes)))
      return [{ kind: "power-of-two", dataBytes }, ...bitmapsOf(dataBytes / 4)];
    return [...seriesOf(dataBytes), ...bitmapsOf(dataBytes / 4)];
  });
  return guesses.length > 0 ? guesses : [{ kind: "any", dataBytes: mostBytes }];
}

function seriesOf(dataBytes: number): ArrayGuess[] {
  const reaches = (first: number, grow: (length: number) => number, length: number): boolean => {
    let current = first;
    while (current < length) current = grow(current);
    return current === length;
  };
  const doubled = (length: number): number => 2 * length + 2;
  const byHalf = (length: number): number => length + Math.floor(length / 2);
  // Android's own StringBuilder and ArrayList, which grew differently, gave way to OpenJDK's in Android 7.
  if (reaches(16, doubled, dataBytes / 2) || reaches(16, (length) => byHalf(length) + 2, dataBytes / 2)) {
    return [{ kind: "string-builder", type: "char", length: dataBytes / 2 }];
  }
  if (reaches(16, doubled, dataBytes)) return [{ kind: "string-builder", type: "byte", length: dataBytes }];
  const isList = reaches(10, byHalf, dataBytes / 4) || reaches(12, byHalf, dataBytes / 4);
  return isList ? [{ kind: "array-list", length: dataBytes / 4 }] : [];
}

function bitmapsOf(pixels: number): ArrayGuess[] {
  for (const [across, down] of ASPECT_RATIOS) {
    const scale = Math.sqrt(pixels / (across * down));
    if (Number.isInteger(scale)) return [{ kind: "bitmap", width: scale * across, height: scale * down }];
  }
  return [];
}
