/** Files by slash-separated path: an archive or a directory. */
export interface FileTree {
  /** What messages call it. */
  readonly name: string;
  /** Every file, and no directory. */
  names(): string[];
  has(path: string): boolean;
  /** The result may be a view of the tree's own bytes, so it must not be written to. */
  read(path: string): Uint8Array | undefined;
}

/** How messages name a file inside a tree. */
export function entryName(tree: FileTree, path: string): string {
  return `${tree.name}!/${path}`;
}

/** The dex files that Android loads, in its order: classes.dex, classes2.dex and so on up to the first gap. */
export function multiDexPaths(tree: FileTree): string[] {
  const paths: string[] = [];
  for (;;) {
    const path = `classes${paths.length === 0 ? "" : paths.length + 1}.dex`;
    if (!tree.has(path)) return paths;
    paths.push(path);
  }
}
