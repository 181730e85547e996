// What a debugger needs of the flow analyses: it reads variables that the code has done with, and writes any value
// to one that the code has only given a zero.
import { isReferenceType, slotsOf } from "../../formats/classfile/descriptors.ts";
import { Access } from "../../formats/dex/access-flags.ts";
import { type Variable, variablesOf } from "../../formats/dex/debug-info.ts";
import type { MethodDef } from "../../formats/dex/records.ts";
import type { FlowGraph } from "./blocks.ts";
import { Liveness } from "./liveness.ts";
import { writtenCount } from "./registers.ts";
import { Kind, RootMap } from "./root-map.ts";

export class VariableFlow {
  readonly variables: readonly Variable[];
  /** The register that holds `this` throughout, if one does. */
  readonly receiver: number | undefined;
  /** The registers of the arguments that the code never overwrites. They can be shown without debug info. */
  readonly unchanged: readonly number[];
  readonly roots: RootMap;
  readonly liveness: Liveness;

  constructor(
    private readonly graph: FlowGraph,
    method: MethodDef,
    argumentShorty: string,
  ) {
    const { code } = graph;
    const first = code.registers - code.ins;
    this.unchanged = Array.from({ length: code.ins }, (_, word) => first + word).filter((each) =>
      this.isNeverWritten(each),
    );
    this.receiver = !(method.accessFlags & Access.Static) && this.unchanged.includes(first) ? first : undefined;
    this.variables = variablesOf(code, method.id.proto.parameters);
    this.roots = new RootMap(graph, argumentShorty, (kinds, index) => this.settleZeros(kinds, index));
    // Debug info is not verified, and must not be able to hide a reference from the collector.
    const plain = this.variables.length > 0 ? new RootMap(graph, argumentShorty) : this.roots;
    if (plain !== this.roots && this.hidesAnyOf(plain)) [this.variables, this.roots] = [[], plain];
    this.liveness = new Liveness(graph, (index) => this.registersAt(index));
  }

  variablesAt(index: number): Variable[] {
    const { pc } = this.graph.instructions[index];
    return this.variables.filter(({ startPc, endPc }) => startPc <= pc && pc < endPc);
  }

  /** Those that a debugger may read before the instruction runs, with both halves of a wide value. */
  registersAt(index: number): number[] {
    const registers = this.variablesAt(index).flatMap(({ register, type }) =>
      slotsOf(type) === 2 ? [register, register + 1] : [register],
    );
    return [...this.unchanged, ...registers];
  }

  private isNeverWritten(register: number): boolean {
    return !this.graph.instructions.some((each) => each.a <= register && register < each.a + writtenCount(each));
  }

  private settleZeros(kinds: Uint8Array, index: number): void {
    for (const { register, type } of this.variablesAt(index)) {
      if (kinds[register] === Kind.Zero) kinds[register] = isReferenceType(type) ? Kind.Reference : Kind.Other;
    }
  }

  private hidesAnyOf(plain: RootMap): boolean {
    const liveness = new Liveness(this.graph);
    return this.graph.blocks.some(({ start }) =>
      plain
        .referencesAt(start)
        .some((each) => liveness.isLive(start, each) && !this.roots.referencesAt(start).includes(each)),
    );
  }
}
