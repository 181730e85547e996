/** Files by slash-separated path: an archive or a directory. */
export interface FileTree {
  /** What messages call it. */
  readonly name: string;
  /** The directory on this machine, if it is one, by which another thread can open it too. */
  readonly location?: string | undefined;
  /** Every file, and no directory. */
  names(): string[];
  has(path: string): boolean;
  /** The result may be a view of the tree's own bytes, so it must not be written to. */
  read(path: string): Uint8Array | undefined;
  /** For a tree that can read a part of a file more cheaply than the whole. */
  partReader?(path: string): PartReader | undefined;
}

/** Fills the arrays in turn with a file's bytes from `offset` on. */
export type PartReader = (offset: number, parts: Uint8Array[]) => void;

/** How messages name a file inside a tree. */
export function entryName(tree: FileTree, path: string): string {
  return `${tree.name}!/${path}`;
}

export function dexPath(index: number): string {
  return `classes${index === 0 ? "" : index + 1}.dex`;
}

/** The dex files that Android loads, in its order: classes.dex, classes2.dex and so on up to the first gap. */
export function multiDexPaths(tree: FileTree): string[] {
  const paths: string[] = [];
  while (tree.has(dexPath(paths.length))) paths.push(dexPath(paths.length));
  return paths;
}

export function treeOf(name: string, files: ReadonlyMap<string, Uint8Array>): FileTree {
  return { name, names: () => [...files.keys()], has: (path) => files.has(path), read: (path) => files.get(path) };
}

/** The files of all the trees; where several have a path, the first one's. */
export function mergeTrees(name: string, trees: readonly FileTree[]): FileTree {
  return {
    name,
    names: () => [...new Set(trees.flatMap((tree) => tree.names()))],
    has: (path) => trees.some((tree) => tree.has(path)),
    read: (path) => trees.find((tree) => tree.has(path))?.read(path),
  };
}
