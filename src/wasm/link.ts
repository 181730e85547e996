/** A module must say whether its memory is shared, which is known only where it runs. So that byte is set last. */
import type { Code } from "./code.ts";

const UNSHARED = 0x01;
const SHARED = 0x03;
/** From no pages to all that there can be. */
const LIMITS = [0, 0x80, 0x80, 0x04];
const PREAMBLE_BYTES = 8;

/** It must end the import section, which must be the second. */
export const MEMORY_IMPORT: Code = [0x02, SHARED, LIMITS];

export const isShared = (memory: WebAssembly.Memory): boolean => !(memory.buffer instanceof ArrayBuffer);

function sectionEnd(wasm: Uint8Array, start: number): number {
  let at = start + 1;
  let length = 0;
  for (let shift = 0; ; shift += 7) {
    length |= (wasm[at] & 0x7f) << shift;
    if (wasm[at++] < 0x80) return at + length;
  }
}

/** Changes what a ModuleBuilder encoded, in place, to import this kind of memory. */
export function adaptTo(memory: WebAssembly.Memory, wasm: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  wasm[sectionEnd(wasm, sectionEnd(wasm, PREAMBLE_BYTES)) - LIMITS.length - 1] = isShared(memory) ? SHARED : UNSHARED;
  return wasm;
}

export type Environment = WebAssembly.ModuleImports & { readonly memory: WebAssembly.Memory };

export function instantiate(wasm: Uint8Array<ArrayBuffer>, env: Environment): WebAssembly.Instance {
  return new WebAssembly.Instance(new WebAssembly.Module(adaptTo(env.memory, wasm)), { env });
}

/** Makes a module at most once for each kind of memory. */
export function moduleCache(encode: () => Uint8Array<ArrayBuffer>): (memory: WebAssembly.Memory) => WebAssembly.Module {
  const modules: WebAssembly.Module[] = [];
  return (memory) => {
    const kind = Number(isShared(memory));
    modules[kind] ??= new WebAssembly.Module(adaptTo(memory, encode()));
    return modules[kind];
  };
}
