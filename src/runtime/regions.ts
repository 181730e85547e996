import type { Address } from "../heap/views.ts";
import { GuestError } from "./guest-error.ts";

/** A range of memory that is handed out from its low end, zeroed, and never taken back. */
export class Region {
  top: Address;

  constructor(
    private readonly name: string,
    readonly start: Address,
    private readonly end: Address,
    private readonly alignment: number,
  ) {
    this.top = start;
  }

  allocate(bytes: number): Address {
    const address = this.top;
    const rounded = Math.ceil(bytes / this.alignment) * this.alignment;
    if (rounded > this.end - address) throw this.full(this.name);
    this.top += rounded;
    return address;
  }

  protected full(what: string): unknown {
    return new GuestError("java.lang.OutOfMemoryError", `No room for more ${what}`);
  }
}
