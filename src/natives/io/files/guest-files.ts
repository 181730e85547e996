import type { Host } from "../../../host/host.ts";
import { Content } from "./content.ts";
import { NameTree, WORKING_DIRECTORY } from "./name-tree.ts";
import type { Device } from "./nodes.ts";
import { OpenFiles, OpenFlag } from "./open-files.ts";
import { Quota } from "./quota.ts";

export const DEFAULT_QUOTA_BYTES = 512 * 1024 * 1024;

type FileHost = Pick<Host, "wallClockMs" | "randomBytes" | "readStdin" | "writeStdout" | "writeStderr">;

/** All the files that a guest can see: a few devices, what `addReadOnly` adds, and one writable directory. */
export class GuestFiles {
  readonly tree: NameTree;
  readonly open: OpenFiles;

  constructor(host: FileHost, quotaBytes = DEFAULT_QUOTA_BYTES) {
    this.tree = new NameTree(new Quota(quotaBytes), () => Math.floor(host.wallClockMs()));
    this.open = new OpenFiles(this.tree);
    this.tree.install(WORKING_DIRECTORY, { kind: "directory", entries: new Map() }, 0o771, false);
    for (const [name, device] of Object.entries(devicesOf(host))) {
      this.tree.install(
        `/dev/${name}`,
        { kind: "device", device },
        (device.read ? 0o444 : 0) | (device.write ? 0o222 : 0),
      );
    }
    this.open.open("/dev/stdin", OpenFlag.Read, 0);
    this.open.open("/dev/stdout", OpenFlag.Write, 0);
    this.open.open("/dev/stderr", OpenFlag.Write, 0);
  }

  addReadOnly(path: string, bytes: ConstructorParameters<typeof Content>[1]): void {
    this.tree.install(path, { kind: "file", content: new Content(this.tree.quota, bytes) }, 0o444);
  }
}

/** A host sees copies alone: guest memory may be shared, and web APIs refuse views of that. */
function readVia(into: Uint8Array, read: (bytes: Uint8Array) => number): number {
  const bytes = new Uint8Array(into.length);
  const count = read(bytes);
  into.set(bytes.subarray(0, count));
  return count;
}

export function fillRandomly(host: FileHost, into: Uint8Array): void {
  readVia(into, (bytes) => {
    host.randomBytes(bytes);
    return bytes.length;
  });
}

function devicesOf(host: FileHost): Record<string, Device> {
  const discard = (): void => {};
  const random: Device = {
    read(into) {
      fillRandomly(host, into);
      return into.length;
    },
    write: discard,
  };
  return {
    stdin: { read: (into) => readVia(into, (bytes) => host.readStdin(bytes)) },
    stdout: { write: (from) => host.writeStdout(from.slice()) },
    stderr: { write: (from) => host.writeStderr(from.slice()) },
    null: { read: () => 0, write: discard },
    zero: { read: (into) => into.fill(0).length, write: discard },
    random,
    urandom: random,
  };
}
