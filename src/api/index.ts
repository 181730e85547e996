// The public API. It imports nothing of Node's; cli/node-api.ts gives Node the same names.

export type { CheckReport, Lack, Verification } from "../analysis/code/check-report.ts";
export type { CollectorResult, Comparison } from "../analysis/compare/compare.ts";
export type { HeapDumpFormat } from "../analysis/dump/write-dump.ts";
export type { DeviceFit, FitFailed, FitMeasured, FitResult } from "../analysis/fit/fit.ts";
export type { TestResult } from "../analysis/tests/result.ts";
export { TimelineRecorder } from "../analysis/timeline/recorder.ts";
export { summariseTimeline, type TimelineSummary } from "../analysis/timeline/summary.ts";
export type { Timeline } from "../analysis/timeline/timeline.ts";
export { builtInDevices, deviceNamed } from "../android/catalog.ts";
export { DEFAULT_DEVICE, type Device, type HeapSettings, type RuntimeName } from "../android/device.ts";
export { readDevice } from "../android/device-file.ts";
export { type FileTree, treeOf } from "../formats/apk/file-tree.ts";
export type { ByteSink, ByteSource } from "../formats/byte-source.ts";
export { InputError, LimitError, UnsupportedError } from "../formats/errors.ts";
export type { GcEvent } from "../heap/binding.ts";
export type { Host } from "../host/host.ts";
export type { Mount, MountChanges, MountEntry } from "../host/mount.ts";
export type { IsolateExit } from "../isolates/protocol.ts";
export { timelinePage } from "../report/timeline/page.ts";
export { traceOf } from "../report/timeline/trace.ts";
export type { LimitOptions } from "../runtime/threads/limits.ts";
export { callAllSites, type SiteResult } from "./call/all-sites.ts";
export type { Outcome } from "./call/outcome.ts";
export { type CallRequest, CallSession } from "./call/session.ts";
export { type CheckOptions, check } from "./check.ts";
export { type Conversion, convertToDex } from "./convert.ts";
export { disassemble } from "./disassemble.ts";
export { GuestExit, JavaException } from "./embed/errors.ts";
export { type AsyncCallOptions, type CreateOptions, GuestVm, type HeapUsage } from "./embed/guest-vm.ts";
export type { FinishedInvocation, Invocation, ReplacedInvocation, Replacement, Watcher } from "./embed/hooks.ts";
export { JavaObject } from "./embed/java-object.ts";
export { type Argument, type JavaValue, type PlainValue, Text } from "./embed/values.ts";
export {
  createIsolatePool,
  createVm,
  openFile,
  type Platform,
  platform,
  runInIsolate,
  type ScriptOptions,
  spawnIsolate,
} from "./embed/web.ts";
export { type FitOptions, fit } from "./fit.ts";
export type { Input, InputFile } from "./inputs/input.ts";
export { Isolate, IsolateError, IsolatePool } from "./isolates/isolate.ts";
export { type Message, ReceivePort, SendPort, TransferableBytes } from "./isolates/ports.ts";
export type { PoolOptions } from "./isolates/script-api.ts";
export { type CompareOptions, compare } from "./memory/compare.ts";
export type { HeapDumpChance } from "./memory/heap-dumps.ts";
export {
  type InspectInput,
  type Inspection,
  type InspectOptions,
  inspect,
  inspectionPage,
  inspectionText,
} from "./memory/inspect.ts";
export { type BuildOptions, buildRelease, type ReleaseBuild } from "./release/build.ts";
export { type RunOptions, run } from "./run.ts";
export { readMapping } from "./source-names.ts";
export { runTests, type TestOptions } from "./test/tests.ts";
