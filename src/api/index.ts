// The public API. It imports nothing of Node's: the caller supplies the bytes and a Host.

export { DEFAULT_DEVICE, type Device, type HeapSettings } from "../android/device.ts";
export { type FileTree, treeOf } from "../formats/apk/file-tree.ts";
export { InputError, LimitError, UnsupportedError } from "../formats/errors.ts";
export type { Host } from "../host/host.ts";
export { type Conversion, convertToDex } from "./convert.ts";
export { disassemble } from "./disassemble.ts";
export type { Input, InputFile } from "./input.ts";
export { type RunOptions, run } from "./run.ts";
