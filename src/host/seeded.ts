import { sha1 } from "@noble/hashes/legacy.js";
import type { Host } from "./host.ts";

/** A host whose entropy is a function of `seed`: SHA-1 of the seed and a counter. */
export function withSeed(host: Host, seed: number): Host {
  const state = Float64Array.of(seed, 0);
  return {
    ...host,
    randomBytes(into) {
      for (let at = 0; at < into.length; at += sha1.outputLen, state[1]++) {
        into.set(sha1(new Uint8Array(state.buffer)).subarray(0, into.length - at), at);
      }
    },
  };
}
