/** A file that is read in pieces, since it may be larger than memory. */
export interface ByteSource {
  readonly name: string;
  readonly sizeBytes: number;
  /** Fills `into` from `position`. The caller never asks for bytes past the end. */
  read(into: Uint8Array, position: number): void;
}

/** Takes a file piece by piece. The bytes are valid only during the call. */
export type ByteSink = (bytes: Uint8Array) => void;

export function sourceOfBytes(name: string, bytes: Uint8Array): ByteSource {
  return {
    name,
    sizeBytes: bytes.length,
    read: (into, position) => into.set(bytes.subarray(position, position + into.length)),
  };
}

/** All that `produce` writes, in one array. */
export function collectBytes(produce: (sink: ByteSink) => void): Uint8Array {
  const pieces: Uint8Array[] = [];
  produce((piece) => pieces.push(piece.slice()));
  const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

export function headOf(source: ByteSource, maxBytes: number): Uint8Array {
  const head = new Uint8Array(Math.min(maxBytes, source.sizeBytes));
  source.read(head, 0);
  return head;
}
