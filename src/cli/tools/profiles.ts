// `run --cpu-profile` and `run --allocation-profile`.
import { AllocationProfiler } from "../../service/profiles/allocation-profiler.ts";
import { CpuProfiler } from "../../service/profiles/cpu-profiler.ts";
import { cpuProfileOf } from "../../service/profiles/cpuprofile.ts";
import { pprofOf } from "../../service/profiles/pprof.ts";
import type { Tool } from "../../service/tool.ts";
import { loadZlib } from "../builtins.ts";
import { writeFiles } from "../files.ts";
import type { ToolFlags } from "./flags.ts";

export function profilersOf({ cpuProfile, allocationProfile }: ToolFlags): Tool[] {
  if (cpuProfile === undefined && allocationProfile === undefined) return [];
  const profile: Tool = (vm) => {
    const time = cpuProfile === undefined ? undefined : new CpuProfiler(vm);
    const allocations = allocationProfile === undefined ? undefined : new AllocationProfiler(vm);
    return () => {
      const files = new Map<string, Uint8Array>();
      if (time) files.set(cpuProfile!, Buffer.from(JSON.stringify(cpuProfileOf(time.finish()))));
      if (allocations) files.set(allocationProfile!, loadZlib().gzipSync(pprofOf(allocations.finish())));
      writeFiles(files);
    };
  };
  return [profile];
}
