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

  addReadOnly(path: string, bytes: Uint8Array): void {
    this.tree.install(path, { kind: "file", content: new Content(this.tree.quota, bytes) }, 0o444);
  }
}

function devicesOf(host: FileHost): Record<string, Device> {
  const discard = (): void => {};
  const random: Device = {
    read(into) {
      host.randomBytes(into);
      return into.length;
    },
    write: discard,
  };
  return {
    stdin: { read: (into) => host.readStdin(into) },
    stdout: { write: (from) => host.writeStdout(from) },
    stderr: { write: (from) => host.writeStderr(from) },
    null: { read: () => 0, write: discard },
    zero: { read: (into) => into.fill(0).length, write: discard },
    random,
    urandom: random,
  };
}
