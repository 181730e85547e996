import type { Content, Mapping } from "./content.ts";
import { Errno, fail } from "./errno.ts";
import type { NameTree } from "./name-tree.ts";
import { type Node, Permission, permits } from "./nodes.ts";

/** As in dexheap.io.Posix. */
export const OpenFlag = {
  Read: 1,
  Write: 2,
  Create: 4,
  Exclusive: 8,
  Truncate: 16,
  Append: 32,
  NoFollow: 64,
  OrDirectory: 128,
} as const;
/** As a position: use the descriptor's own, and advance it. */
export const CURRENT = -1;
/** Android's limit for a process. */
export const MAX_OPEN_FILES = 32768;

interface OpenFile {
  readonly node: Node;
  readonly flags: number;
  position: number;
}

/** The descriptor table. A guest can forge any number, and so reaches only what it could have opened anyway. */
export class OpenFiles {
  private readonly files: (OpenFile | undefined)[] = [];
  /** No descriptor below this is free. */
  private lowestFree = 0;
  private readonly mappings = new Map<number, { node: Node; content: Content; mapping: Mapping }>();
  private nextMapping = 0;

  constructor(private readonly tree: NameTree) {}

  open(path: string, flags: number, permissions: number): number {
    const fd = this.freeDescriptor();
    const place = this.tree.locate(path, (flags & (OpenFlag.NoFollow | OpenFlag.Exclusive)) === 0);
    let { node } = place;
    if (node) {
      checkOpenable(node, flags);
      if (flags & OpenFlag.Truncate && node.kind === "file") this.resize(node, 0);
    } else {
      node = flags & OpenFlag.Create ? this.tree.createFile(place, permissions) : fail(Errno.NoEntry);
    }
    node.holders++;
    this.files[fd] = { node, flags, position: 0 };
    return fd;
  }

  close(fd: number): void {
    this.tree.release(this.get(fd).node);
    this.files[fd] = undefined;
    this.lowestFree = Math.min(this.lowestFree, fd);
  }

  nodeOf(fd: number): Node {
    return this.get(fd).node;
  }

  read(fd: number, into: Uint8Array, position: number): number {
    const file = this.get(fd, OpenFlag.Read);
    if (file.node.kind === "device") return file.node.device.read?.(into) ?? 0;
    const count = contentOf(file.node).read(into, startOf(file, position));
    if (position === CURRENT) file.position += count;
    return count;
  }

  write(fd: number, from: Uint8Array, position: number): void {
    const file = this.get(fd, OpenFlag.Write);
    if (file.node.kind === "device") {
      file.node.device.write?.(from);
      return;
    }
    const content = contentOf(file.node);
    const start = file.flags & OpenFlag.Append ? content.size : startOf(file, position);
    content.write(from, start);
    file.node.modifiedMs = this.tree.nowMs();
    if (position === CURRENT) file.position = start + from.length;
  }

  seek(fd: number, position: number): number {
    const file = this.get(fd);
    if (file.node.kind === "device") fail(Errno.IllegalSeek);
    file.position = startOf(file, position);
    return file.position;
  }

  truncate(fd: number, size: number): void {
    const { node, flags } = this.get(fd);
    if (size < 0 || !(flags & OpenFlag.Write)) fail(Errno.Invalid);
    this.resize(node, size);
  }

  /** Returns a handle for `unmap`. The mapping outlives the descriptor. */
  map(fd: number, mapping: Mapping): number {
    const { node } = this.get(fd, mapping.writeBack ? OpenFlag.Read | OpenFlag.Write : OpenFlag.Read);
    if (mapping.position < 0) fail(Errno.Invalid);
    const content = contentOf(node);
    content.map(mapping);
    node.holders++;
    this.mappings.set(this.nextMapping, { node, content, mapping });
    return this.nextMapping++;
  }

  unmap(handle: number): void {
    const { node, content, mapping } = this.mappings.get(handle) ?? fail(Errno.Invalid);
    this.mappings.delete(handle);
    content.unmap(mapping);
    this.tree.release(node);
  }

  private resize(node: Node, size: number): void {
    contentOf(node).resize(size);
    node.modifiedMs = this.tree.nowMs();
  }

  private get(fd: number, neededFlags = 0): OpenFile {
    const file = this.files[fd];
    return file && (file.flags & neededFlags) === neededFlags ? file : fail(Errno.BadDescriptor);
  }

  private freeDescriptor(): number {
    while (this.files[this.lowestFree]) this.lowestFree++;
    return this.lowestFree < MAX_OPEN_FILES ? this.lowestFree : fail(Errno.TooManyOpen);
  }
}

function checkOpenable(node: Node, flags: number): void {
  if (flags & OpenFlag.Exclusive) fail(Errno.Exists);
  if (node.kind === "link") fail(Errno.Loop);
  const writes = (flags & (OpenFlag.Write | OpenFlag.Truncate)) !== 0;
  if (node.kind === "directory" && (writes || !(flags & OpenFlag.OrDirectory))) fail(Errno.IsDirectory);
  if (writes && node.isSystem && node.kind === "file") fail(Errno.ReadOnly);
  if (!permits(node, (flags & OpenFlag.Read ? Permission.Read : 0) | (writes ? Permission.Write : 0)))
    fail(Errno.Access);
}

const contentOf = (node: Node): Content =>
  node.kind === "file" ? node.content : fail(node.kind === "directory" ? Errno.IsDirectory : Errno.Invalid);

function startOf(file: OpenFile, position: number): number {
  if (position === CURRENT) return file.position;
  return position >= 0 ? position : fail(Errno.Invalid);
}
