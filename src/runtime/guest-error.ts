import type { Address, Ref } from "../heap/views.ts";

/**
 * Thrown by a native or a service to make the guest throw. It is no `Error`, since capturing a host stack
 * would cost more than all the rest.
 */
export class GuestError {
  constructor(
    /** A class of the library with a String constructor, such as "java.lang.IllegalArgumentException". */
    readonly className: string,
    readonly message?: string,
    /** The root that holds its cause. */
    readonly causeSlot?: Address,
  ) {}
}

/** What the runtime does once a call that it made has ended. Either half may throw as a service may. */
export interface Continuation {
  /** A returned reference is in `Global.Result`. */
  returned(held: Ref): void;
  /** Without this, the exception travels on. With it, the exception counts as caught. */
  threw?(exception: Ref): void;
}

/**
 * Thrown when the guest stack has been changed so that other guest code runs first. The native or service that was
 * running is abandoned, and its instruction runs again afterwards. Code that catches `GuestError` must let this pass.
 */
export const RETRY_LATER: unique symbol = Symbol("retry later");
