// What the isolates that a guest spawns get: its code, its device and no more than its grants.

import type { Host } from "../../host/host.ts";
import type { Mount } from "../../host/mount.ts";
import { DEFAULT_MAX_ISOLATES, type IsolateInfo } from "../../isolates/group.ts";
import type { GuestIsolate } from "../../isolates/guest.ts";
import type { Spawn } from "../../isolates/protocol.ts";
import { ThreadedFamily } from "../../isolates/threaded.ts";
import { TurnTakingFamily } from "../../isolates/turn-taking.ts";
import type { Vm } from "../../runtime/vm.ts";
import type { Input } from "../inputs/input.ts";
import type { Binding, BoundClassPath } from "../launch.ts";
import type { bootLaunch, ExecutionOptions, VmObservers } from "../run.ts";
import { settingsOf, toPortable } from "./portable.ts";
import { startIsolateWorker } from "./spare-workers.ts";

export interface Inheritance {
  readonly launch: BoundClassPath;
  readonly options: ExecutionOptions & VmObservers;
  /** Counts output against the program's limit. */
  readonly outlet: Host;
  /** Given only if the run is free to wait for its event loop, without which it cannot hear from workers. */
  readonly inputs: readonly Input[] | undefined;
  readonly boot: typeof bootLaunch;
}

const families = new WeakMap<Vm, ThreadedFamily | TurnTakingFamily>();

/** The VM's own first, then those that it has spawned, however indirectly. Empty until the program uses isolates. */
export const liveIsolates = (vm: Vm): IsolateInfo[] => families.get(vm)?.group.list() ?? [];

/** Once the program has stopped. Throws whatever stopped it from another isolate. */
export const closeFamily = (vm: Vm): void => families.get(vm)?.close();

export function foundFamily(vm: Vm, inheritance: Inheritance): GuestIsolate {
  const { launch, options, outlet, inputs } = inheritance;
  const { workers } = options.host;
  const terms = { maxIsolates: options.maxIsolates ?? DEFAULT_MAX_ISOLATES, outlet };
  let family: ThreadedFamily | TurnTakingFamily;
  if (workers && inputs && options.seed === undefined) {
    // The first isolate's time limit ends them all.
    const program = toPortable(launch, { ...options, inputs, timeoutMs: undefined }, workers);
    family = new ThreadedFamily(vm, terms, (spawn) =>
      startIsolateWorker(workers, options.library, { kind: "spawned", program, spawn }),
    );
  } else {
    family = new TurnTakingFamily(vm, terms, (spawn) => bootChild(vm, inheritance, spawn));
  }
  families.set(vm, family);
  return family.head;
}

/** Each isolate has its own view of the files, so two that could write would undo each other's changes. */
export function childOf<Options extends ExecutionOptions>(
  launch: BoundClassPath,
  options: Options,
  limitBytes: number,
): [BoundClassPath, Options] {
  const startBytes = Math.min(launch.heap.startBytes, limitBytes);
  const heap: Binding["heap"] = { ...launch.heap, startBytes, growthLimitBytes: limitBytes, heapSizeBytes: limitBytes };
  const readOnly = (mount: Mount): Mount => ({ list: (path) => mount.list(path), read: (path) => mount.read(path) });
  const mounts = new Map([...(options.mounts ?? [])].map(([path, mount]) => [path, readOnly(mount)]));
  return [
    { ...launch, heap },
    { ...options, mounts, baselineBytes: 0, maxOutputBytes: undefined, timeline: undefined },
  ];
}

function bootChild(parent: Vm, { launch, options, outlet, boot }: Inheritance, { limitBytes }: Spawn): Vm {
  const { library, mounts, mapping, collector, onOutOfMemory } = options;
  const host = {
    ...options.host,
    writeStdout: outlet.writeStdout,
    writeStderr: outlet.writeStderr,
    readStdin: () => 0,
  };
  const entropy = new Uint32Array(1);
  if (options.seed !== undefined) parent.host.randomBytes(new Uint8Array(entropy.buffer));
  const seed = options.seed === undefined ? undefined : entropy[0];
  const inherited = { ...settingsOf(options), host, library, mounts, mapping, collector, onOutOfMemory };
  return boot(...childOf(launch, { ...inherited, seed, timeoutMs: undefined }, limitBytes));
}
