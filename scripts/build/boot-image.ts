// The boot image step. The pipeline loads it as a bundle of its own, whose hash stands for the VM's version.
import { type BootLists, buildBootImage } from "../../src/api/boot-image.ts";
import { treeOf } from "../../src/formats/apk/file-tree.ts";
import { nodeHost } from "../../src/host/node.ts";

export async function makeBootImage(library: Map<string, Uint8Array>, lists: BootLists): Promise<Uint8Array> {
  return buildBootImage(treeOf("library", library), lists, nodeHost());
}
