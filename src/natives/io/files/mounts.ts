// A mount is copied into the guest's own tree as far as the guest looks, so no path of the guest's reaches the host.
import type { Mount, MountEntry } from "../../../host/mount.ts";
import { Content } from "./content.ts";
import type { NameTree } from "./name-tree.ts";
import type { Directory, Node } from "./nodes.ts";

/** What the host has in a directory: each node, with the version of its content. */
type Listing = Map<string, { readonly node: Node; readonly version: number }>;

const versionOf = (node: Node): number => (node.kind === "file" ? node.content.version : 0);
const join = (directory: string, name: string): string => (directory === "" ? name : `${directory}/${name}`);

export class MountedTree {
  private readonly root: Directory;
  /** Only of the directories that the guest has looked into or made. */
  private readonly listings = new Map<Directory, Listing>();

  constructor(
    private readonly tree: NameTree,
    private readonly mountPoint: string,
    private readonly mount: Mount,
  ) {
    this.root = this.nodeOf("", { name: "", kind: "directory" }) as Directory;
    tree.place(mountPoint, this.root);
  }

  /** Gives the host the guest's changes. Links, and changes of permissions and times, stay with the guest. */
  writeBack(): void {
    const { changes } = this.mount;
    if (!changes) return;
    // All is read before anything is removed, since what has moved is still read from its old place.
    const [removals, additions]: (() => void)[][] = [[], []];
    const updated = new Map<Directory, Listing>();
    const remove = (path: string, node: Node): void => {
      if (node.kind === "file" && node.holders > 0) node.content.contents();
      if (node.kind === "directory" && node.entries) {
        for (const [name, child] of this.listings.get(node) ?? []) remove(join(path, name), child.node);
      }
      removals.push(() => changes.remove(path));
    };
    const visit = (path: string, directory: Directory, isNew: boolean): void => {
      if (!isNew && !this.listings.has(directory)) return;
      const before: Listing = isNew ? new Map() : this.listings.get(directory)!;
      const after: Listing = new Map();
      for (const [name, { node }] of before) {
        const now = directory.entries.get(name);
        if (now !== node && !now?.isSystem && !(now?.kind === "file" && node.kind === "file"))
          remove(join(path, name), node);
      }
      for (const [name, node] of directory.entries) {
        const [child, known] = [join(path, name), before.get(name)];
        const isSame = known?.node === node && known.version === versionOf(node);
        if (!isSame && (node.isSystem || node.kind === "link" || node.kind === "device")) continue;
        after.set(name, { node, version: versionOf(node) });
        if (node.kind === "directory") {
          if (!isSame) additions.push(() => changes.makeDirectory(child));
          visit(child, node, !isSame);
        } else if (node.kind === "file" && !isSame) {
          const bytes = node.content.contents();
          additions.push(() => changes.write(child, bytes));
        }
      }
      updated.set(directory, after);
    };
    visit("", this.root, false);
    for (const change of [...removals, ...additions]) change();
    for (const [directory, listing] of updated) this.listings.set(directory, listing);
  }

  private nodeOf(path: string, entry: MountEntry): Node {
    const { tree, mount } = this;
    const isReadOnly = mount.changes === undefined;
    const writeBits = isReadOnly ? 0 : 0o200;
    let node: Node;
    if (entry.kind === "file") {
      const content = new Content(tree.quota, { sizeBytes: entry.sizeBytes, load: () => mount.read(path) });
      node = tree.newNode({ kind: "file", content }, 0o444 | writeBits, isReadOnly);
      node.modifiedMs = entry.modifiedMs;
    } else if (entry.kind === "directory") {
      node = tree.newNode({ kind: "directory", entries: new Map() }, 0o555 | writeBits, isReadOnly);
      this.listOnDemand(path, node as Directory);
    } else if (entry.kind === "link") {
      node = tree.newNode({ kind: "link", target: `${this.mountPoint}/${entry.target}` }, 0o777, isReadOnly);
    } else {
      node = tree.newNode({ kind: "device", device: {} }, 0, true);
    }
    node.holders = 1;
    return node;
  }

  private listOnDemand(path: string, directory: Directory): void {
    const { entries } = directory;
    const get = (): Directory["entries"] => {
      for (const entry of this.mount.list(path)) entries.set(entry.name, this.nodeOf(join(path, entry.name), entry));
      this.listings.set(directory, new Map([...entries].map(([name, node]) => [name, { node, version: 0 }])));
      Object.defineProperty(directory, "entries", { value: entries });
      return entries;
    };
    Object.defineProperty(directory, "entries", { get, configurable: true });
  }
}
