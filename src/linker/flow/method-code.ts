import { Access } from "../../formats/dex/access-flags.ts";
import type { CodeItem, DexFile } from "../../formats/dex/dex-file.ts";
import { decodeCode, type Instruction } from "../../formats/dex/instructions.ts";
import type { MethodDef } from "../../formats/dex/records.ts";
import { type Block, FlowGraph } from "./blocks.ts";
import { type Guard, insertGuards } from "./guards.ts";
import { Liveness } from "./liveness.ts";
import { RootMap } from "./root-map.ts";
import { rewriteStringInit } from "./string-init.ts";
import { VariableFlow } from "./variables.ts";

/** The method must have code that is trusted, or verified with these guards. */
export function analyseMethod(
  dex: DexFile,
  method: MethodDef,
  guards: readonly Guard[] = [],
  decoded?: Instruction[],
): MethodCode {
  const item = dex.code(method.codeOffset);
  return new MethodCode(item, method, rewriteStringInit(item, insertGuards(decoded ?? decodeCode(item), guards)));
}

/**
 * A method's code as both tiers run it. A position is an index into `instructions`, since several may share a pc.
 * Each analysis runs when it is first asked for.
 */
export class MethodCode {
  readonly registers: number;
  /** The arguments arrive in the last `ins` registers. */
  readonly ins: number;
  private flowGraph: FlowGraph | undefined;
  private rootMap: RootMap | undefined;
  private liveness: Liveness | undefined;
  /** Only once `keepVariables` has been called. */
  variables: VariableFlow | undefined;

  constructor(
    readonly item: CodeItem,
    private readonly method: MethodDef,
    readonly instructions: readonly Instruction[],
  ) {
    this.registers = item.registers;
    this.ins = item.ins;
  }

  get blocks(): readonly Block[] {
    return this.graph().blocks;
  }

  /** The block that contains the instruction. */
  blockAt(index: number): Block {
    return this.graph().blockAt(index);
  }

  /** The types at an unreachable instruction were never verified, and it may fall off the end. */
  isReachable(index: number): boolean {
    return this.roots().isReachable(index);
  }

  /** The root map: the registers that hold a reference before the instruction runs, read again or not. */
  referencesAt(index: number): readonly number[] {
    return this.roots().referencesAt(index);
  }

  /** The registers that the instruction or a later one may read, with both halves of a wide value. */
  liveAt(index: number): readonly number[] {
    return this.live().liveAt(index);
  }

  isLive(index: number, register: number): boolean {
    return this.live().isLive(index, register);
  }

  /** From now on, the roots and the live registers allow for a debugger. */
  keepVariables(): VariableFlow {
    this.variables ??= new VariableFlow(this.graph(), this.method, this.argumentShorty);
    [this.rootMap, this.liveness] = [this.variables.roots, this.variables.liveness];
    return this.variables;
  }

  private get argumentShorty(): string {
    return ((this.method.accessFlags & Access.Static) === 0 ? "L" : "") + this.method.id.proto.shorty.slice(1);
  }

  private graph(): FlowGraph {
    this.flowGraph ??= new FlowGraph(this.item, this.instructions);
    return this.flowGraph;
  }

  private roots(): RootMap {
    this.rootMap ??= new RootMap(this.graph(), this.argumentShorty);
    return this.rootMap;
  }

  private live(): Liveness {
    this.liveness ??= new Liveness(this.graph());
    return this.liveness;
  }
}
