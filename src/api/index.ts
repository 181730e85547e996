// The public API. It imports nothing of Node's: the caller supplies the bytes and a Host.

export { builtInDevices, deviceNamed } from "../android/catalog.ts";
export { DEFAULT_DEVICE, type Device, type HeapSettings, type RuntimeName } from "../android/device.ts";
export { readDevice } from "../android/device-file.ts";
export { type FileTree, treeOf } from "../formats/apk/file-tree.ts";
export type { ByteSink, ByteSource } from "../formats/byte-source.ts";
export { InputError, LimitError, UnsupportedError } from "../formats/errors.ts";
export type { Host } from "../host/host.ts";
export { type Conversion, convertToDex } from "./convert.ts";
export { disassemble } from "./disassemble.ts";
export type { Input, InputFile } from "./input.ts";
export type { HeapDumpChance, HeapDumpFormat } from "./memory/heap-dumps.ts";
export {
  type InspectInput,
  type Inspection,
  type InspectOptions,
  inspect,
  inspectionPage,
  inspectionText,
} from "./memory/inspect.ts";
export { type RunOptions, run } from "./run.ts";
