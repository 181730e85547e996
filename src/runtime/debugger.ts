import type { Address } from "../heap/views.ts";
import type { RuntimeClass } from "./classes/class.ts";
import type { RuntimeMethod } from "./classes/members.ts";

/** What the VM tells a debugger. While it has one, the compiler keeps every named variable. */
export interface Debugger {
  /** Whether compiled code must throw through the runtime. */
  readonly watchesThrows: boolean;
  classLoaded(cls: RuntimeClass): void;
  /** The method has got its cells, and has not run yet. */
  methodPrepared(method: RuntimeMethod): void;
  /**
   * Takes the place of linking the innermost frame's cell, which may be a trap. Returns the handler that runs the
   * instruction, or 0 if it has changed the stack. `link` may throw as a service may.
   */
  link(cell: Address, link: () => number): number;
  /** The running service has set an exception in flight. */
  exceptionRaised(): void;
  /** It may take an exception that the service has raised, and throw it again later. */
  serviceEnded(): void;
  /** A handler is about to be sought. True if it has taken what a `throw` has just thrown, in the same way. */
  interceptsException(): boolean;
}
