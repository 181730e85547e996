import type { FileTree } from "./file-tree.ts";

/** `Main-Class` of META-INF/MANIFEST.MF, if the tree has both. */
export function jarMainClass(jar: FileTree): string | undefined {
  const bytes = jar.read("META-INF/MANIFEST.MF");
  if (bytes === undefined) return undefined;
  // A line that starts with a space continues the one before, and an empty line ends the main section.
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n").replaceAll("\n ", "");
  const [mainSection] = text.trimStart().split("\n\n", 1);
  return /^main-class:[ \t]*(\S+)/im.exec(mainSection)?.[1];
}
