import type { NativeTable } from "../../runtime/natives.ts";
import { ANNOTATION_NATIVES } from "./annotations.ts";
import { BACKTRACE_NATIVES } from "./backtraces.ts";
import { CALL_NATIVES } from "./calls.ts";
import { CLASS_NATIVES } from "./classes.ts";
import { loaderNatives, type SourceOpener } from "./loaders.ts";
import { MEMBER_NATIVES } from "./members.ts";
import { SYSTEM_NATIVES } from "./system.ts";
import { THREAD_NATIVES } from "./threads.ts";

/** The natives of java.lang and dexheap.vm. `openSource` reads what a guest gives to a DexClassLoader. */
export function langNatives(openSource: SourceOpener): NativeTable {
  return {
    ...ANNOTATION_NATIVES,
    ...BACKTRACE_NATIVES,
    ...CALL_NATIVES,
    ...CLASS_NATIVES,
    ...MEMBER_NATIVES,
    ...SYSTEM_NATIVES,
    ...THREAD_NATIVES,
    ...loaderNatives(openSource),
  };
}
