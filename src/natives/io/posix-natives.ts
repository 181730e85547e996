import type { ByteSink } from "../../formats/byte-source.ts";
import type { Ref } from "../../heap/views.ts";
import { ObjectLayout } from "../../runtime/layout.ts";
import type { Native, NativeTable } from "../../runtime/natives.ts";
import type { Vm } from "../../runtime/vm.ts";
import { Errno, fail, SystemFailure } from "./files/errno.ts";
import { GuestFiles } from "./files/guest-files.ts";
import { MountedTree } from "./files/mounts.ts";
import { APP_DATA_DIRECTORY } from "./files/name-tree.ts";
import { type Node, permits, statFields } from "./files/nodes.ts";
import { CURRENT } from "./files/open-files.ts";
import { addressRange, arrayRange, nonNull, textOf } from "./guest-bytes.ts";
import { locationsOf } from "./locations.ts";
import { perVm } from "./per-vm.ts";
import { readStandardInput } from "./standard-input.ts";

/** The library's resources below this directory are also files, for the JDK code that reads its `java.home`. */
const SYSTEM_RESOURCES = "system/";
const UNCHANGED_TIME = -(2n ** 63n);

const filesOf = perVm(
  (vm) =>
    new GuestFiles({
      ...vm.host,
      wallClockMs: () => vm.wallClockMs(),
      readStdin: (into) => readStandardInput(vm, into),
    }),
);
const openOf = (vm: Vm) => filesOf(vm).open;

const mountedTrees = new WeakMap<Vm, MountedTree[]>();

export function writeBackMounts(vm: Vm): void {
  if (vm.options.mounts) for (const mounted of mountedTrees.get(vm) ?? []) mounted.writeBack();
}

/** The files once all of them are in place. A guest that only prints never pays for that. */
const mountedFilesOf = perVm((vm) => {
  const files = filesOf(vm);
  for (const source of vm.linker.bootLoader.sources) {
    for (const name of source.resourceNames()) {
      if (name.startsWith(SYSTEM_RESOURCES)) files.addReadOnly(`/${name}`, source.resource(name) as Uint8Array);
    }
  }
  for (const source of vm.linker.appLoader.sources) {
    const contents = source.bytes ?? source.file;
    if (contents) files.addReadOnly(locationsOf(vm).of(source), contents);
  }
  files.tree.install(APP_DATA_DIRECTORY, { kind: "directory", entries: new Map() }, 0o771, false);
  files.tree.install("/data/data", { kind: "link", target: APP_DATA_DIRECTORY }, 0o777);
  const mounts = [...(vm.options.mounts ?? [])].sort(([a], [b]) => a.length - b.length);
  mountedTrees.set(
    vm,
    mounts.map(([path, mount]) => new MountedTree(files.tree, path, mount)),
  );
  for (const [path, bytes] of vm.options.files ?? []) files.addReadOnly(path, bytes);
  return files;
});
const treeOf = (vm: Vm) => mountedFilesOf(vm).tree;

function orElse<Result>(call: () => Result, onFailure: (errno: Errno) => Result): Result {
  try {
    return call();
  } catch (error) {
    if (error instanceof SystemFailure) return onFailure(error.errno);
    throw error;
  }
}

/** Writes to a file that the guest has open. Returns 0 or a negated errno. */
export function streamToFile(vm: Vm, fd: number, produce: (sink: ByteSink) => void): number {
  const write = (): number => {
    produce((bytes) => openOf(vm).write(fd, bytes, CURRENT));
    return 0;
  };
  return orElse(write, (errno) => -errno);
}

/** A call that answers a number, 0 if it has nothing to say, or a negated errno. */
function numeric(call: (vm: Vm, ...args: never[]) => unknown): Native {
  return (vm, ...args) =>
    orElse(
      () => Number(call(vm, ...args) ?? 0),
      (errno) => -errno,
    );
}

/** A call on a path that answers a string, or null. */
function textual(call: (vm: Vm, path: string) => string | undefined): Native {
  return (vm, path: Ref) =>
    vm.strings.create(
      orElse(
        () => call(vm, textOf(vm, path)),
        () => undefined,
      ),
    );
}

function writeStat(vm: Vm, node: Node, into: Ref): void {
  const fields = statFields(node);
  if (vm.objects.lengthOf(nonNull(into)) < fields.length) fail(Errno.Invalid);
  vm.views.i64.set(fields.map(BigInt), (into + ObjectLayout.WideData) >> 3);
}

const NUMERIC_CALLS: Record<string, (vm: Vm, ...args: never[]) => unknown> = {
  open: (vm, path: Ref, flags: number, mode: number) => mountedFilesOf(vm).open.open(textOf(vm, path), flags, mode),
  close: (vm, fd: number) => openOf(vm).close(fd),
  read: (vm, fd: number, into: Ref, offset: number, length: number, position: bigint) =>
    openOf(vm).read(fd, arrayRange(vm, into, offset, length), Number(position)),
  write: (vm, fd: number, from: Ref, offset: number, length: number, position: bigint) => {
    openOf(vm).write(fd, arrayRange(vm, from, offset, length), Number(position));
    return length;
  },
  seek: (vm, fd: number, position: bigint) => openOf(vm).seek(fd, Number(position)),
  truncate: (vm, fd: number, size: bigint) => openOf(vm).truncate(fd, Number(size)),
  stat: (vm, path: Ref, followLinks: number, into: Ref) =>
    writeStat(vm, treeOf(vm).find(textOf(vm, path), followLinks !== 0), into),
  statDescriptor: (vm, fd: number, into: Ref) => writeStat(vm, openOf(vm).nodeOf(fd), into),
  access: (vm, path: Ref, wanted: number) => (permits(treeOf(vm).find(textOf(vm, path)), wanted) ? 0 : -Errno.Access),
  chmod: (vm, path: Ref, mode: number) => {
    treeOf(vm).findOwned(textOf(vm, path)).permissions = mode & 0o777;
  },
  setTimes: (vm, path: Ref, followLinks: number, modifiedMs: bigint, accessedMs: bigint) => {
    const node = treeOf(vm).findOwned(textOf(vm, path), followLinks !== 0);
    if (modifiedMs !== UNCHANGED_TIME) node.modifiedMs = Number(modifiedMs);
    if (accessedMs !== UNCHANGED_TIME) node.accessedMs = Number(accessedMs);
  },
  makeDirectory: (vm, path: Ref, mode: number) => treeOf(vm).makeDirectory(textOf(vm, path), mode),
  remove: (vm, path: Ref) => treeOf(vm).remove(textOf(vm, path)),
  rename: (vm, from: Ref, to: Ref) => treeOf(vm).rename(textOf(vm, from), textOf(vm, to)),
  link: (vm, existing: Ref, path: Ref) => treeOf(vm).link(textOf(vm, existing), textOf(vm, path)),
  symlink: (vm, target: Ref, path: Ref) => treeOf(vm).symlink(textOf(vm, target), textOf(vm, path)),
  totalBytes: (vm) => filesOf(vm).tree.quota.totalBytes,
  freeBytes: (vm) => filesOf(vm).tree.quota.freeBytes,
  map: (vm, fd: number, position: bigint, address: bigint, length: number, writeBack: number) =>
    openOf(vm).map(fd, {
      position: Number(position),
      memory: addressRange(vm, address, length),
      writeBack: writeBack !== 0,
    }),
  unmap: (vm, handle: number) => openOf(vm).unmap(handle),
};

export const POSIX_NATIVES: NativeTable = {
  ...Object.fromEntries(
    Object.entries(NUMERIC_CALLS).map(([name, call]) => [`dexheap.io.Posix.${name}`, numeric(call)]),
  ),
  "dexheap.io.Posix.readLink": textual((vm, path) => {
    const node = treeOf(vm).find(path, false);
    return node.kind === "link" ? node.target : undefined;
  }),
  "dexheap.io.Posix.realPath": textual((vm, path) => treeOf(vm).realPath(path)),
  "dexheap.io.Posix.joinedNames": textual((vm, path) => treeOf(vm).list(path).join("/")),
};
