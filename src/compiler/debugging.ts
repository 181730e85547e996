import type { Host } from "../host/host.ts";
import { printGraph, verifyGraph } from "./ir/verify.ts";
import type { JitOptions } from "./jit.ts";

export const JIT_DEBUG_MODES = ["verify", "log", "graphs"] as const;

/** "verify" checks the graph after each pass, "log" tells of each compilation, and "graphs" also prints its result. */
export type JitDebugMode = (typeof JIT_DEBUG_MODES)[number];

export function debugOptions(mode: JitDebugMode | undefined, host: Host): Pick<JitOptions, "log" | "observeGraph"> {
  if (mode === undefined) return {};
  if (mode === "verify") return { observeGraph: verifyGraph };
  const log = (line: string): void => host.writeStderr(new TextEncoder().encode(`[jit] ${line}\n`));
  if (mode === "log") return { log };
  return { log, observeGraph: (graph, _pass, isLast) => void (isLast && log(`graph\n${printGraph(graph)}`)) };
}
