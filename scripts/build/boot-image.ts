// The boot image step. The pipeline loads it as a bundle of its own, whose hash stands for the VM's version.
import { buildBootImage } from "../../src/api/boot-image.ts";
import { nodeHost } from "../../src/host/node.ts";
import type { ConvertedLibrary } from "./library/convert.ts";

export async function makeBootImage({ dexFiles, resources }: ConvertedLibrary, preinit: string[]): Promise<Uint8Array> {
  return buildBootImage({ dexFiles, resources }, preinit, nodeHost());
}
