import { Content } from "./content.ts";
import { Errno, fail } from "./errno.ts";
import { type Body, type Directory, type Node, Permission, permits } from "./nodes.ts";
import type { Quota } from "./quota.ts";

/** Also known to dexheap.io.PathNames. */
export const WORKING_DIRECTORY = "/data/local/tmp";

/** Holds a directory for each package. /data/data is a link to it. */
export const APP_DATA_DIRECTORY = "/data/user/0";

const NAME_MAX = 255;
const PATH_MAX = 4095;
const MAX_LINKS_FOLLOWED = 40;
/** What a name costs against the quota, so that empty files cannot exhaust the host either. */
const ENTRY_BYTES = 1024;

/** Where a path leads. `node` is undefined if only the last name is missing. */
export interface Place {
  /** The directories from the root down to the one that holds the name. Empty for the root itself. */
  readonly ancestors: readonly Directory[];
  /** The names from the root down, without links or dots. */
  readonly names: readonly string[];
  readonly node: Node | undefined;
}

/** The guest's directories and the rules for changing them, after POSIX. Failures are thrown as `SystemFailure`. */
export class NameTree {
  private nextInode = 1;
  private readonly root: Directory;

  constructor(
    readonly quota: Quota,
    readonly nowMs: () => number,
  ) {
    this.root = this.newNode({ kind: "directory", entries: new Map() }, 0o555, true) as Directory;
  }

  /** Puts something in place for the guest, with any missing directories above it, free of charge. */
  install(path: string, body: Body, permissions: number, isSystem = true): void {
    this.place(path, this.newNode(body, permissions, isSystem));
  }

  place(path: string, node: Node): void {
    const names = path
      .replace(/^\/data\/data(?=\/)/, APP_DATA_DIRECTORY)
      .split("/")
      .slice(1);
    const last = names.pop() as string;
    let directory = this.root;
    for (const name of names) {
      if (directory.entries.get(name)?.kind !== "directory") {
        directory.entries.set(name, this.newNode({ kind: "directory", entries: new Map() }, 0o555, true));
      }
      directory = directory.entries.get(name) as Directory;
    }
    directory.entries.set(last, node);
  }

  newNode(body: Body, permissions: number, isSystem: boolean): Node {
    const now = this.nowMs();
    const times = { createdMs: now, modifiedMs: now, accessedMs: now };
    return {
      ...body,
      ...times,
      inode: this.nextInode++,
      isSystem,
      permissions: permissions & 0o777,
      holders: isSystem ? 1 : 0,
    };
  }

  locate(path: string, followLast: boolean): Place {
    if (path === "") fail(Errno.NoEntry);
    if (path.length > PATH_MAX) fail(Errno.NameTooLong);
    const pending = (path.startsWith("/") ? path : `${WORKING_DIRECTORY}/${path}`).split("/").reverse();
    const ancestors: Directory[] = [];
    const names: string[] = [];
    let node: Node | undefined = this.root;
    for (let linksFollowed = 0; pending.length > 0; ) {
      const name = pending.pop() as string;
      if (name === "") continue;
      if (!node) fail(Errno.NoEntry);
      if (node.kind !== "directory") fail(Errno.NotDirectory);
      if (!permits(node, Permission.Execute)) fail(Errno.Access);
      if (name.length > NAME_MAX) fail(Errno.NameTooLong);
      if (name === ".") continue;
      if (name === "..") {
        node = ancestors.pop() ?? this.root;
        names.pop();
        continue;
      }
      const next: Node | undefined = node.entries.get(name);
      if (next?.kind === "link" && (followLast || pending.length > 0)) {
        if (++linksFollowed > MAX_LINKS_FOLLOWED) fail(Errno.Loop);
        pending.push(...next.target.split("/").reverse());
        if (next.target.startsWith("/")) {
          node = this.root;
          ancestors.length = names.length = 0;
        }
        continue;
      }
      ancestors.push(node);
      names.push(name);
      node = next;
    }
    return { ancestors, names, node };
  }

  find(path: string, followLast = true): Node {
    return this.locate(path, followLast).node ?? fail(Errno.NoEntry);
  }

  /** A node whose metadata the guest may change. */
  findOwned(path: string, followLast = true): Node {
    const node = this.find(path, followLast);
    return node.isSystem ? fail(Errno.ReadOnly) : node;
  }

  realPath(path: string): string {
    const { node, names } = this.locate(path, true);
    return node ? `/${names.join("/")}` : fail(Errno.NoEntry);
  }

  list(path: string): string[] {
    const node = this.find(path);
    if (node.kind !== "directory") fail(Errno.NotDirectory);
    return permits(node, Permission.Read) ? [...node.entries.keys()] : fail(Errno.Access);
  }

  createFile(place: Place, permissions: number): Node {
    return this.attach(place, this.newNode({ kind: "file", content: new Content(this.quota) }, permissions, false));
  }

  makeDirectory(path: string, permissions: number): void {
    this.attach(this.locate(path, false), this.newNode({ kind: "directory", entries: new Map() }, permissions, false));
  }

  symlink(target: string, path: string): void {
    if (target === "") fail(Errno.NoEntry);
    if (target.length > PATH_MAX) fail(Errno.NameTooLong);
    this.attach(this.locate(path, false), this.newNode({ kind: "link", target }, 0o777, false));
  }

  link(existing: string, path: string): void {
    const node = this.find(existing, false);
    if (node.kind === "directory" || node.isSystem) fail(Errno.NotPermitted);
    this.attach(this.locate(path, false), node);
  }

  remove(path: string): void {
    this.detach(this.locate(path, false));
  }

  rename(fromPath: string, toPath: string): void {
    const from = this.locate(fromPath, false);
    const to = this.locate(toPath, false);
    const node = from.node ?? fail(Errno.NoEntry);
    if (node === to.node) return;
    const source = this.writableParent(from);
    const target = this.writableParent(to);
    if (node.kind === "directory" && to.ancestors.includes(node)) fail(Errno.Invalid);
    if (to.node) {
      if (node.kind === "directory" && to.node.kind !== "directory") fail(Errno.NotDirectory);
      if (node.kind !== "directory" && to.node.kind === "directory") fail(Errno.IsDirectory);
      this.detach(to);
    }
    source.entries.delete(nameOf(from));
    target.entries.set(nameOf(to), node);
    source.modifiedMs = target.modifiedMs = this.nowMs();
  }

  release(node: Node): void {
    if (--node.holders === 0 && node.kind === "file") node.content.resize(0);
  }

  private attach(place: Place, node: Node): Node {
    if (place.node) fail(Errno.Exists);
    const parent = this.writableParent(place);
    this.quota.take(entryBytes(node));
    parent.entries.set(nameOf(place), node);
    parent.modifiedMs = this.nowMs();
    node.holders++;
    return node;
  }

  private detach(place: Place): void {
    const node = place.node ?? fail(Errno.NoEntry);
    const parent = this.writableParent(place);
    if (node.kind === "directory" && node.entries.size > 0) fail(Errno.NotEmpty);
    parent.entries.delete(nameOf(place));
    parent.modifiedMs = this.nowMs();
    this.quota.giveBack(entryBytes(node));
    this.release(node);
  }

  private writableParent({ ancestors }: Place): Directory {
    const parent = ancestors.at(-1) ?? fail(Errno.Busy);
    if (parent.isSystem) fail(Errno.ReadOnly);
    return permits(parent, Permission.Write) ? parent : fail(Errno.Access);
  }
}

const nameOf = ({ names }: Place): string => names[names.length - 1];

const entryBytes = (node: Node): number => ENTRY_BYTES + (node.kind === "link" ? node.target.length : 0);
