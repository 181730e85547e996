import type { DynamicSite } from "../../formats/classfile/model.ts";
import type { DexFile } from "../../formats/dex/dex-file.ts";
import { decodeCallSite } from "../call-sites.ts";

/** The site of an `invoke-custom`, for `desugarSite`. Undefined if it holds a value that no class file can. */
export function dynamicSiteOf(dex: DexFile, callSiteIndex: number): DynamicSite | undefined {
  return decodeCallSite(dex.callSite(callSiteIndex));
}
