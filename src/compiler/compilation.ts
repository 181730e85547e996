import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import type { Position } from "../runtime/tiers.ts";
import type { Vm } from "../runtime/vm.ts";
import type { Premises } from "./premises.ts";
import type { Profile } from "./profile.ts";

/** What a release build knows, as no class will ever be loaded. Its profile is an estimate, and never corrected. */
export interface ClosedWorld {
  /** The method that every receiver selects, if there is one. `bound` is a class that the receiver is known to have. */
  soleTarget(method: RuntimeMethod, bound: RuntimeClass | undefined): RuntimeMethod | undefined;
  /** Whether the handlers of an instruction suggest that checks fail there as a matter of course. */
  expectsFaults(position: Position): boolean;
  /** What an instruction counts for in the size of a plan, since none is left out for never having run. */
  weightOf(position: Position): number;
  /** Whether the method is so short, with all that it calls, that a call would cost more than its work. */
  isLeaf(method: RuntimeMethod): boolean;
  keeps(cls: RuntimeClass): boolean;
}

/** What to compile, and how boldly. */
export interface Compilation {
  readonly vm: Vm;
  readonly profile: Profile;
  readonly closedWorld?: ClosedWorld;
  readonly method: RuntimeMethod;
  /** The instruction at which the code takes over an interpreted frame, if it is not the method's own entry. */
  readonly loopEntry: number | undefined;
  /** Without this, the code rests on no profile and on no assumption about classes yet to load. */
  readonly speculates: boolean;
  /** Whether branches that were never taken are left out. */
  readonly prunes: boolean;
  /** Scales the frequencies and budgets that decide inlining, for code that may not be hot. By default 1. */
  readonly importance?: number;
  readonly hoistsGuards: boolean;
  readonly sharesExits: boolean;
  readonly replacesScalars: boolean;
  /** Filled by the compiler. */
  readonly inlined: Set<RuntimeMethod>;
  /** Filled by the compiler: the code is wrong once any of these is overridden. */
  readonly assumedFinal: Set<RuntimeMethod>;
  /** Filled by the compiler. */
  readonly premises: Premises;
  /** How many times a method has been called in the interpreter. */
  callsOf(method: RuntimeMethod): number;
  /** The number of nodes in a method's compiled code, or 0 if it has none. */
  compiledSizeOf(method: RuntimeMethod): number;
}

/** The method stays in the interpreter. */
export class TooComplex extends Error {}
