import type { UnsupportedError } from "../../formats/errors.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";
import type { GuestError } from "../../runtime/guest-error.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Call } from "../resolution.ts";

/** What an instruction names, or what it throws for want of that. A dynamic instruction is a static call. */
export type Link = Call | RuntimeField | RuntimeClass | GuestError | UnsupportedError;

export interface LiveHandler {
  /** Undefined if it catches everything. */
  readonly cls: RuntimeClass | undefined;
  readonly target: number;
}

/** The closed world of a release build, as its compiler sees it. */
export interface Reachable {
  /** All that can run, natives and intrinsics included. A call may name a method that is not among them. */
  readonly methods: ReadonlySet<RuntimeMethod>;
  /** The records that the release image keeps. */
  readonly classes: ReadonlySet<RuntimeClass>;
  /** The methods that the runtime, reflection or dispatch may call. The rest have only direct callers. */
  readonly indirect: ReadonlySet<RuntimeMethod>;
  /** Undefined if the instruction names nothing, or is not live. */
  linkAt(position: Position): Link | undefined;
  /** Reaching an instruction that is not live must end the run. */
  isLive(position: Position): boolean;
  /** In the order in which they are tried, less those whose exceptions nothing makes. */
  handlersAt(position: Position): readonly LiveHandler[];
  /** What every call of the method throws, since the verifier has rejected it. */
  verifyErrorOf(method: RuntimeMethod): GuestError | undefined;
  /** Whether an object may have exactly this class. The runtime refuses to allocate any other. */
  isInstantiated(cls: RuntimeClass): boolean;
  /** What a virtual or interface call may select. Some may be abstract, or not among `methods`. */
  targetsOf(method: RuntimeMethod): readonly RuntimeMethod[];
}
