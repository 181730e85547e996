import type { Instruction } from "../../formats/dex/instructions.ts";
import type { Block, FlowGraph } from "./blocks.ts";
import { type ForwardAnalysis, solveForward } from "./forward.ts";
import { writtenCount } from "./registers.ts";

/** What a register holds, as far as the collector cares. The kind after a merge is the bitwise or of those before. */
export const enum Kind {
  /** The constant 0, which may yet be used as a number or as null. */
  Zero = 0,
  Reference = 1,
  /** A number, nothing yet, or different things on different paths. */
  Other = 3,
}

const NO_REGISTERS: readonly number[] = [];

/** Which registers hold references before each instruction, read again or not. Needs no class to be loaded. */
export class RootMap implements ForwardAnalysis<Uint8Array> {
  private readonly instructions: readonly Instruction[];
  private readonly blockKinds: (Uint8Array | undefined)[];
  private readonly references: (readonly number[] | undefined)[];

  /** `argumentShorty` has a letter for each argument, `this` included. `adjust` may change the kinds before an instruction. */
  constructor(
    private readonly graph: FlowGraph,
    argumentShorty: string,
    private readonly adjust?: (kinds: Uint8Array, index: number) => void,
  ) {
    const { registers, ins } = graph.code;
    const entry = new Uint8Array(registers).fill(Kind.Other);
    for (let i = 0, register = registers - ins; i < argumentShorty.length; i++) {
      const letter = argumentShorty[i];
      if (letter === "L") entry[register] = Kind.Reference;
      register += letter === "J" || letter === "D" ? 2 : 1;
    }
    this.instructions = graph.instructions;
    this.references = new Array(graph.instructions.length);
    this.blockKinds = solveForward(graph, entry, this);
  }

  isReachable(index: number): boolean {
    return this.blockKinds[this.graph.blockAt(index).index] !== undefined;
  }

  /** In ascending order. Neighbouring instructions with the same roots share one array. */
  referencesAt(index: number): readonly number[] {
    if (this.references[index] === undefined) this.listReferences(this.graph.blockAt(index));
    return this.references[index]!;
  }

  step(kinds: Uint8Array, index: number): void {
    this.write(kinds, this.instructions[index]);
    if (this.adjust && index + 1 < this.graph.blockAt(index).end) this.adjust(kinds, index + 1);
  }

  refine(kinds: Uint8Array, _from: Block, to: Block): Uint8Array {
    const refined = this.adjust ? kinds.slice() : kinds;
    this.adjust?.(refined, to.start);
    return refined;
  }

  private write(kinds: Uint8Array, instruction: Instruction): void {
    const { a, operation, spec } = instruction;
    if (spec.writes === undefined) return;
    if (operation === "move-object" || operation === "move") kinds[a] = kinds[instruction.b];
    else if (spec.writes === "object") kinds[a] = Kind.Reference;
    else if (operation === "const" && instruction.literal === 0) kinds[a] = Kind.Zero;
    else kinds[a] = kinds[a + writtenCount(instruction) - 1] = Kind.Other;
  }

  merge(kinds: Uint8Array, incoming: Uint8Array): boolean {
    let added = 0;
    for (let register = 0; register < kinds.length; register++) {
      added |= incoming[register] & ~kinds[register];
      kinds[register] |= incoming[register];
    }
    return added !== 0;
  }

  private listReferences({ index, start, end }: Block): void {
    const kinds = this.blockKinds[index]?.slice();
    if (kinds === undefined) {
      this.references.fill(NO_REGISTERS, start, end);
      return;
    }
    let current: readonly number[] | undefined;
    for (let i = start; i < end; i++) {
      current ??= registersOfKind(kinds, Kind.Reference);
      this.references[i] = current;
      const { a } = this.instructions[i];
      if (a < 0 && !this.adjust) continue;
      const before = referenceBits(kinds, a);
      this.step(kinds, i);
      if (this.adjust || referenceBits(kinds, a) !== before) current = undefined;
    }
  }
}

/** Tells which of the pair at `register` are references. */
function referenceBits(kinds: Uint8Array, register: number): number {
  const next = register + 1 < kinds.length ? kinds[register + 1] : Kind.Other;
  return (kinds[register] === Kind.Reference ? 1 : 0) | (next === Kind.Reference ? 2 : 0);
}

function registersOfKind(kinds: Uint8Array, kind: Kind): number[] {
  const registers: number[] = [];
  for (let register = 0; register < kinds.length; register++) if (kinds[register] === kind) registers.push(register);
  return registers;
}
