// Compiles a closed world ahead of time. docs/ahead-of-time.md explains the two forms of code.
import type { Reachable } from "../../linker/reachability/reachable.ts";
import { MethodRecord } from "../../runtime/layout.ts";
import type { Directory } from "../../runtime/precompiled/format.ts";
import type { Vm } from "../../runtime/vm.ts";
import type { GraphObserver } from "../pipeline.ts";
import { emitSupport } from "../support.ts";
import { chooseUnits } from "./choose-units.ts";
import { planChunks, writeChunk } from "./chunks.ts";
import { encodeTable } from "./method-table.ts";
import { OptimizedModule } from "./optimized-module.ts";
import { World } from "./world.ts";

/** Loading this much optimised code takes about as long as a time slice of plain code. */
const BYTES_PER_SLICE = 100_000;

/**
 * Returns the parts that `Precompiled` reads. They belong with the VM's memory as this leaves it, and the VM can no
 * longer interpret.
 */
export function compileRelease(vm: Vm, reachable: Reachable, observe?: GraphObserver, optimizes = true): Uint8Array[] {
  const world = new World(vm, reachable);
  const chunks = planChunks(world);
  const choices = optimizes ? chooseUnits(world, observe) : [];
  clearMethodRecords(world);
  const optimized = new OptimizedModule(vm, choices);
  const optimizedCode = optimized.module.encode();
  const directory: Directory = {
    reservedSlots: optimized.nextSlot + chunks[0].length,
    warmSlices: choices.length > 0 ? Math.ceil(optimizedCode.length / BYTES_PER_SLICE) : undefined,
  };
  return [
    encodeTable([directory]),
    emitSupport(optimized.pollStride).encode(),
    optimizedCode,
    optimized.encodeTable(),
    ...chunks.flatMap((methods, chunk) => writeChunk(world, chunk, methods, optimized.crossings, optimized.nextSlot)),
  ];
}

function clearMethodRecords({ vm, reachable }: World): void {
  for (const { methods } of reachable.classes) {
    for (const method of methods) {
      for (const field of [MethodRecord.Code, MethodRecord.Calls, MethodRecord.Entry, MethodRecord.Adapter])
        method.setWord(field, 0);
      vm.views.u16[(method.record + MethodRecord.Registers) >> 1] = method.argumentWords;
    }
  }
}
