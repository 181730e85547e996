// A program and its options as data that can cross to a worker, and back again.
import { runtimeOf } from "../../android/limits.ts";
import { type FileTree, treeOf } from "../../formats/apk/file-tree.ts";
import { Mapping } from "../../formats/r8-mapping.ts";
import { COLLECTORS, type CollectorName } from "../../heap/collectors/index.ts";
import type { Host } from "../../host/host.ts";
import type { Mount } from "../../host/mount.ts";
import type { SharedBytes, Workers } from "../../host/workers.ts";
import type { CreateOptions } from "../embed/guest-vm.ts";
import { openInput } from "../inputs/class-path.ts";
import type { Input, InputFile } from "../inputs/input.ts";
import type { Binding, BoundClassPath } from "../launch.ts";

type PortableTree = { readonly name: string } & (
  | { readonly location: string }
  | { readonly files: ReadonlyMap<string, SharedBytes> }
);

export interface PortableProgram {
  readonly binding: Omit<Binding, "runtime">;
  readonly library: PortableTree;
  readonly inputs: readonly { readonly file: PortableTree | InputFile; readonly isCached: boolean }[];
  readonly mounts: readonly (readonly [path: string, location: string, isWritable: boolean])[];
  readonly mapping: Mapping["classes"] | undefined;
  /** The other options. */
  readonly settings: Partial<CreateOptions>;
}

/** What a worker's platform does for it. */
export interface WorkerPlatform {
  readonly host: Host;
  readShared(bytes: SharedBytes): Uint8Array;
  /** Only where there are directories. */
  readonly machine?: {
    openTree(name: string, location: string): FileTree;
    mount(location: string, isWritable: boolean): Mount;
    /** Adds the platform's codec and, if asked, its cache. */
    equip(input: Input, isCached: boolean): Input;
    /** A worker is stopped without warning, so this cannot wait for its end. */
    saveCaches(): void;
  };
}

const isData = (value: unknown): boolean =>
  typeof value !== "function" &&
  (typeof value !== "object" ||
    value === null ||
    Array.isArray(value) ||
    value instanceof Map ||
    (Object.getPrototypeOf(value) === Object.prototype && Object.values(value).every(isData)));

/** Leaves out listeners, recorders and whatever else is code. */
export function settingsOf(options: object): Partial<CreateOptions> {
  const { inputs, mounts, ...rest } = options as Partial<CreateOptions>;
  return Object.fromEntries(Object.entries(rest).filter(([, value]) => isData(value)));
}

/** Undefined for the caller's own. */
function collectorNameOf({ collector }: CreateOptions): CollectorName | undefined {
  return typeof collector === "object"
    ? (COLLECTORS.find((each) => each === collector)?.name as CollectorName | undefined)
    : collector;
}

/** Whether a worker would get all that the options grant, and so behave as this thread does. */
export function isFullyPortable(options: CreateOptions): boolean {
  const hasOwnCollector = options.collector !== undefined && collectorNameOf(options) === undefined;
  return !hasOwnCollector && [...(options.mounts?.values() ?? [])].every(({ location }) => location !== undefined);
}

/** A collector or a mount that is the caller's own code stays behind. */
export function toPortable(binding: Binding, options: CreateOptions, workers: Workers): PortableProgram {
  const { device, apiLevel, largeHeap, targetSdk, heap, warnings } = binding;
  const portableTree = (tree: FileTree): PortableTree =>
    tree.location === undefined
      ? { name: tree.name, files: new Map(tree.names().map((path) => [path, workers.share(tree.read(path)!)])) }
      : { name: tree.name, location: tree.location };
  return {
    binding: { device, apiLevel, largeHeap, targetSdk, heap, warnings },
    library: portableTree(options.library),
    inputs: options.inputs.map((input) => ({
      file: "bytes" in input ? { name: input.name, bytes: input.bytes } : portableTree(input),
      isCached: input.cache !== undefined,
    })),
    mounts: [...(options.mounts ?? [])].flatMap(([path, { location, changes }]) =>
      location === undefined ? [] : [[path, location, changes !== undefined] as const],
    ),
    mapping: options.mapping?.classes,
    settings: { ...settingsOf(options), collector: collectorNameOf(options) },
  };
}

export function fromPortable(program: PortableProgram, platform: WorkerPlatform): [BoundClassPath, CreateOptions] {
  const { host, machine } = platform;
  function openTree(tree: PortableTree): FileTree {
    if ("location" in tree) return machine!.openTree(tree.name, tree.location);
    const read = (path: string): Uint8Array | undefined => {
      const shared = tree.files.get(path);
      return shared && platform.readShared(shared);
    };
    return { ...treeOf(tree.name, tree.files as Map<string, never>), read };
  }
  const inputs = program.inputs.map(({ file, isCached }) => {
    const input = "bytes" in file ? file : openTree(file);
    return machine?.equip(input, isCached) ?? input;
  });
  const mounts = new Map(
    program.mounts.map(([path, location, isWritable]) => [path, machine!.mount(location, isWritable)]),
  );
  const mapping = program.mapping && new Mapping(program.mapping);
  return [
    { ...program.binding, runtime: runtimeOf(program.binding.device), classPath: inputs.map(openInput) },
    { ...program.settings, host, library: openTree(program.library), inputs, mounts, mapping },
  ];
}
