// The methods that ask about the VM. Those that concern a client's streams are in service.ts.
import { METADATA_END } from "../../heap/layout.ts";
import type { Ref } from "../../heap/views.ts";
import type { IsolateInfo } from "../../isolates/group.ts";
import type { Vm } from "../../runtime/vm.ts";
import type { HistoryKeeper } from "./history.ts";
import { LiveObjects } from "./objects.ts";
import { type Parameters, RpcError, refuse } from "./parameters.ts";
import { type IsolateRef, MAIN_ISOLATE_ID, type MemoryUsage, type Results, type Sentinel } from "./protocol.ts";
import { describeThread } from "./threads.ts";

const DEFAULT_LIMIT = 100;
const MAX_LIMIT = 10_000;

export type StreamMethod = "streamListen" | "streamCancel" | "requestHeapSnapshot";
type Methods = { readonly [Name in Exclude<keyof Results, StreamMethod>]: (parameters: Parameters) => Results[Name] };

/** What the service looks at. */
export interface Subject {
  readonly vm: Vm;
  /** Those that the VM has spawned, however indirectly. */
  otherIsolates(): readonly IsolateInfo[];
}

function isolatesOf({ vm: { heap }, otherIsolates }: Subject): IsolateRef[] {
  const own = { id: "main", name: "main", parentId: undefined, usedBytes: heap.usedBytes, limitBytes: heap.limitBytes };
  return [own, ...otherIsolates()].map(({ id, name, parentId, usedBytes, limitBytes }) => ({
    type: "@Isolate",
    id: `isolates/${id}`,
    name,
    parentId: parentId && `isolates/${parentId}`,
    heapUsage: usedBytes,
    heapLimit: limitBytes,
  }));
}

function isolateOf(subject: Subject, parameters: Parameters): IsolateRef {
  const id = parameters.text("isolateId", MAIN_ISOLATE_ID);
  const isolate = isolatesOf(subject).find((each) => each.id === id);
  return isolate ?? refuse(RpcError.InvalidParams, "No live isolate has that id. getVM lists them.");
}

/** Another isolate's heap is on another thread, and never stands still for us. */
export function requireMainIsolate(subject: Subject, parameters: Parameters): void {
  if (isolateOf(subject, parameters).id === MAIN_ISOLATE_ID) return;
  refuse(RpcError.FeatureDisabled, "Only the main isolate can be looked into. getIsolate gives another's heap usage.");
}

function memoryUsageOf({ heap, options, totalBytes, nativeBytes }: Vm): MemoryUsage {
  return {
    type: "MemoryUsage",
    heapUsage: heap.usedBytes,
    heapCapacity: totalBytes,
    externalUsage: nativeBytes,
    heapLimit: heap.limitBytes,
    heapMaximum: options.maxHeapBytes,
    allocated: heap.allocatedBytes,
  };
}

/** `uptimeMs` is the clock of `history`. */
export function methodsOf(subject: Subject, history: HistoryKeeper, uptimeMs: () => number): Methods {
  const { vm } = subject;
  const objects = new LiveObjects(vm);
  const limitOf = (parameters: Parameters, name = "limit"): number => parameters.count(name, DEFAULT_LIMIT, MAX_LIMIT);
  const withObject = <Result>(id: string, answer: (object: Ref) => Result): Result | Sentinel => {
    const found = objects.ids.find(id);
    return typeof found === "number" ? answer(found) : found;
  };
  const ofMain =
    <Result>(answer: (parameters: Parameters) => Result) =>
    (parameters: Parameters): Result => {
      requireMainIsolate(subject, parameters);
      return answer(parameters);
    };
  const startTime = Date.now();
  return {
    getVersion: () => ({ type: "Version", major: 1, minor: 0 }),
    getVM: () => ({ type: "VM", name: "dexheap", startTime, isolates: isolatesOf(subject) }),
    getIsolate: (parameters) => ({ ...isolateOf(subject, parameters), type: "Isolate" }),
    getMemoryUsage: ofMain(() => memoryUsageOf(vm)),
    getHeapHistory: ofMain(() => history.historyAt(uptimeMs(), vm.heap.usedBytes)),
    getMetadataUsage: ofMain(() => {
      const { linker, metadata, roots } = vm;
      const classes = linker.allClasses();
      return {
        type: "MetadataUsage",
        classCount: classes.length,
        appClassCount: classes.filter(({ loader }) => !loader.isBoot).length,
        usedBytes: metadata.top - metadata.start,
        limitBytes: METADATA_END - metadata.start,
        rootBytes: roots.top - roots.start,
      };
    }),
    getThreads: ofMain((parameters) => ({
      type: "ThreadList",
      threads: [...vm.scheduler.threads.values()].map((thread) => describeThread(vm, thread, limitOf(parameters))),
    })),
    collectGarbage: ofMain(() => {
      vm.heap.collect("explicit");
      return memoryUsageOf(vm);
    }),
    getAllocationProfile: ofMain((parameters) => {
      const startMs = uptimeMs();
      if (parameters.flag("gc")) vm.heap.collect("explicit");
      const members = objects.classStats();
      return { type: "AllocationProfile", members, memoryUsage: memoryUsageOf(vm), walkMs: uptimeMs() - startMs };
    }),
    getInstances: ofMain((parameters) => objects.instancesOf(parameters.text("objectId"), limitOf(parameters))),
    getObject: ofMain((parameters) =>
      withObject(parameters.text("objectId"), (object) =>
        objects.describe(object, parameters.count("offset", 0, 2 ** 31), limitOf(parameters, "count")),
      ),
    ),
    getRetainingPath: ofMain((parameters) =>
      withObject(parameters.text("targetId"), (object) => objects.retainingPath(object, limitOf(parameters))),
    ),
  };
}
