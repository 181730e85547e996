// An operator says what a node does to the passes, and how it is written in Wasm to the back end.
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";
import type { EmitContext } from "../../runtime/emit/context.ts";
import type { Code, ValueType } from "../../wasm/code.ts";
import type { Support } from "../support.ts";
import type { Node } from "./graph.ts";

/** Ordered: whatever is `Read` or below may be removed if nothing uses it. */
export const enum Effect {
  /** A function of its inputs. It may read memory that never changes, and so rely on the checks before it. */
  Pure,
  /** Reads the operator's place. */
  Load,
  /** May read anything. */
  Read,
  /** Writes its last input to the operator's place. The other inputs are those of the matching load. */
  Store,
  /** May write anything. */
  Write,
  /** Leaves for the interpreter unless its first input is as expected. */
  Guard,
  /** Must stay where it is, but changes nothing that a load can see. */
  Fixed,
  /** May collect garbage, on its slow path only. */
  Allocate,
  /** Runs guest code, so may write anything, collect, throw and unwind. */
  Call,
  /** Ends its block. */
  End,
}

/** Why compiled code hands its frame to the interpreter. */
export const enum ExitReason {
  /** Something happened that the profile had never seen. */
  Speculation,
  /** A check that was moved out of a loop failed, though the loop might never have reached it. */
  Hoisting,
  /** No fault of the code's: a thread switch, a contended lock, a full heap. */
  Routine,
}

/** What the back end offers to the operator of the node that it is writing. */
export interface Lowering extends EmitContext {
  readonly support: Support;
  readonly node: Node;
  readonly frame: Code;
  readonly callerFrame: Code;
  parameter(position: number): Code;
  /** Leaves for the interpreter, at the node's state. */
  exit(reason: ExitReason): Code;
  /** Whether the object was allocated since the last safepoint, so that stores into it need no barrier. */
  isYoung(object: Node): boolean;
  /** Calls the method whose record is `record`. `known` is that method, if the compiler knows it. */
  invoke(kinds: string, args: readonly Code[], record: Code, known?: RuntimeMethod): Code;
  /** Leaves as `exit` does if the condition is non-zero, by a way that neighbouring guards may share. */
  exitIf(condition: Code): Code;
  /** Counts `weight` loop iterations, and leaves for the interpreter when the scheduler or the engine needs that. */
  /** `computedWeight` takes the place of `weight`. */
  poll(weight: number, computedWeight?: Code): Code;
  /** If the stack is unwinding, saves what is not yet in the frame of the call before this node, and returns. */
  parkIfUnwinding(): Code;
  /** Returns to the caller, with no value if something is pending. */
  leave(value?: Code): Code;
}

export interface Operator {
  /** Pure nodes with the same name and inputs are equal. */
  readonly name: string;
  readonly effect: Effect;
  /** An input of another type has its bits reinterpreted. Where this has no entry, the input keeps its own. */
  readonly operands: readonly (ValueType | undefined)[];
  readonly result: ValueType | undefined;
  /** Loads and stores with different places never touch the same memory. */
  readonly place: string | undefined;
  /** The field that a load or a store names. */
  readonly field: RuntimeField | undefined;
  /** Of a guard. */
  readonly exitReason: ExitReason | undefined;
  /** Of a guard: whether it expects non-zero. Of a store: whether a load gives back exactly the value stored. */
  readonly flag: boolean;
  /** Whether the result may be given either type of its width. */
  readonly isUntyped: boolean;
  readonly emit: (lowering: Lowering, ...args: Code[]) => Code;
}

type Details = Partial<Pick<Operator, "result" | "place" | "field" | "exitReason" | "flag" | "isUntyped">>;

export function operator(
  name: string,
  effect: Effect,
  operands: Operator["operands"],
  emit: Operator["emit"],
  { result, place, field, exitReason, flag = false, isUntyped = false }: Details = {},
): Operator {
  return { name, effect, operands, result, place, field, exitReason, flag, isUntyped, emit };
}

/** For what the back end writes by itself. */
function structural(name: string, effect: Effect, details?: Details): Operator {
  const emit = (): never => {
    throw new Error(`A ${name} node has no code of its own.`);
  };
  return operator(name, effect, [], emit, details);
}

export const CONSTANT = structural("constant", Effect.Pure);
export const ROOT = structural("root", Effect.Pure);
/** An allocation that escape analysis has removed. Only states name it, and phis that no code reads. */
export const VIRTUAL = structural("virtual", Effect.Pure);
export const PHI = structural("phi", Effect.Pure, { isUntyped: true });
/** Its input, with more facts. It is replaced by that input from the start, so only the front end sees it. */
export const REFINED = structural("refined", Effect.Pure);
export const GOTO = structural("goto", Effect.End);
export const BRANCH = structural("branch", Effect.End);

export interface SwitchOperator extends Operator {
  /** Ascending. */
  readonly keys: readonly number[];
  /** For each key, the position of its successor. */
  readonly targets: readonly number[];
}

export function switchOn(keys: readonly number[], targets: readonly number[]): SwitchOperator {
  return { ...structural("switch", Effect.End), keys, targets };
}

export const isSwitch = (candidate: Operator): candidate is SwitchOperator => candidate.name === "switch";

/** Makes each operator once, when it is first needed. */
export function memoized<Key>(create: (key: Key) => Operator): (key: Key) => Operator {
  const known = new Map<Key, Operator>();
  return (key) => known.get(key) ?? known.set(key, create(key)).get(key)!;
}
