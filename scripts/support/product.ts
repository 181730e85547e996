import { join, resolve } from "node:path";

/** Holds bin/ and dist/. DEXHEAP_OUT moves both, so that one build can be studied while another is made. */
export const PRODUCT_ROOT = resolve(process.env.DEXHEAP_OUT ?? ".");
export const DIST = join(PRODUCT_ROOT, "dist");
export const CLI = join(PRODUCT_ROOT, "bin", "dexheap.js");
/** Below dist/: dexheap.isolate, for guests to compile against. */
export const ISOLATE_JAR = "isolate.jar";
