// Puts the plain code into modules that are small enough to load while a program runs.
import { codeOf } from "../../linker/method-bodies.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { intrinsicOf } from "../../runtime/emit/intrinsics.ts";
import { MethodRecord } from "../../runtime/layout.ts";
import { codeWordOf, MAX_CHUNK_METHODS, type MethodTable } from "../../runtime/precompiled/format.ts";
import { ret } from "../../wasm/code.ts";
import { i32 } from "../../wasm/instructions.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import { ENDED, PLAIN_SIGNATURE } from "./core.ts";
import { encodeTable, failureOf, methodTableOf } from "./method-table.ts";
import { coreModule, moduleOverCore, type PlainModule } from "./operations.ts";
import { PlainTranslator, plainIntrinsic } from "./plain-instructions.ts";
import { type Crossings, FrameWriter, PlainWriter } from "./plain-writer.ts";
import type { World } from "./world.ts";

/** The engine checks a whole module before it runs any of it, and each module has a cost of its own. */
const CHUNK_INSTRUCTIONS = 4000;

function hasPlainCode(method: RuntimeMethod): boolean {
  const intrinsic = intrinsicOf(method);
  return intrinsic ? intrinsic.effect !== "allocates" : method.def.codeOffset !== 0;
}

const byName = ({ owner: a }: RuntimeMethod, { owner: b }: RuntimeMethod): number =>
  Number(a.descriptor > b.descriptor) - Number(a.descriptor < b.descriptor);

/**
 * The first chunk has what the boot has rehearsed, which is all that a run needs of the library to start, print and
 * end, and the start of the app. The rest follow class by class.
 */
export function planChunks(world: World): RuntimeMethod[][] {
  const methods = [...world.reachable.methods].filter(hasPlainCode);
  const rehearsed = methods.filter((method) => world.bootProfile.covers(method));
  const app = methods.filter(({ owner }) => !owner.loader.isBoot);
  const chunks = [rehearsed.slice(0, MAX_CHUNK_METHODS)];
  let size = 0;
  const placed = new Set(chunks[0]);
  for (const method of new Set([...app, ...methods.sort(byName)])) {
    if (placed.has(method)) continue;
    const endsApp = chunks.length === 1 && method.owner.loader.isBoot;
    if (endsApp || size > CHUNK_INSTRUCTIONS || chunks.at(-1)!.length === MAX_CHUNK_METHODS) {
      chunks.push([]);
      size = 0;
    }
    chunks.at(-1)!.push(method);
    size += world.hasBody(method) ? codeOf(method).instructions.length : 1;
  }
  return chunks;
}

/**
 * Returns its two parts, and tells each method's record where its code is. The first chunk's methods get their slots
 * now, from `firstSlot` on, so that a run starts without asking the runtime for each.
 */
export function writeChunk(
  world: World,
  chunk: number,
  methods: readonly RuntimeMethod[],
  crossings: ReadonlyMap<RuntimeMethod, Crossings>,
  firstSlot: number,
): Uint8Array[] {
  const module = (chunk === 0 ? coreModule : moduleOverCore)(world.vm.heap.traits.barrier);
  const { builder } = module;
  const owners = methods.map((_, line) => builder.addFunction(String(line), PLAIN_SIGNATURE));
  if (chunk === 0) builder.placeInTable(firstSlot, owners);
  const tables = methods.map((method, line) => {
    const owner = owners[line];
    if (chunk === 0) method.setWord(MethodRecord.PlainSlot, firstSlot + line);
    else builder.exportFunction(owner);
    method.setWord(MethodRecord.Code, codeWordOf({ chunk, line }));
    if (!world.hasBody(method)) return writeStub(world, module, owner, method);
    const writer = new PlainWriter(module, owner, method, codeOf(method), crossings.get(method));
    const translator = new PlainTranslator(world, writer);
    owner.body = writer.write(() => translator.translate());
    world.vm.views.u16[(method.record + MethodRecord.Registers) >> 1] = writer.code.registers;
    const { nullAccesses, failures } = translator;
    return methodTableOf(world.reachable, method, { stops: writer.stops, nullAccesses, failures });
  });
  return [builder.encode(), encodeTable(tables)];
}

/** For an intrinsic, or a method that the verifier has rejected. Its frame holds only its arguments. */
function writeStub({ reachable }: World, module: PlainModule, owner: WasmFunction, method: RuntimeMethod): MethodTable {
  const intrinsic = intrinsicOf(method);
  if (intrinsic) {
    owner.body = [plainIntrinsic(new FrameWriter(module, owner), intrinsic, (word) => word), ENDED];
    return { outs: 0 };
  }
  owner.body = ret(module.operations.fail.call(owner.parameters[0], i32.const(0)));
  return { outs: 0, failures: [[0, failureOf(reachable.verifyErrorOf(method))]] };
}
