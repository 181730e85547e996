import type { Address, Ref } from "../heap/views.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { RuntimeField } from "../runtime/classes/members.ts";

/** A final static, then the final fields that lead on from its object. */
export type FieldPath = readonly RuntimeField[];

/** A VarHandle keeps the classes that it checks for as the addresses of their records. */
export const holdsRecord = ({ type, owner, name }: RuntimeField): boolean =>
  type === "I" && name.endsWith("Record") && owner.descriptor === "Ljava/lang/invoke/VarHandle;";

/**
 * What the compiler took from the VM without a guard, and that stays true for the rest of the run. Another run may
 * use the code only where all of it holds again.
 */
export class Premises {
  /** The code rests on their members and supertypes. */
  readonly classes = new Set<RuntimeClass>();
  readonly initialized = new Set<RuntimeClass>();
  /** The fields whose values are in the code, by address. Each comes after the one that holds its object. */
  readonly constants = new Map<Address, FieldPath>();
  /** False once the code rests on something that these cannot express. */
  areComplete = true;
  private readonly origins = new Map<Ref, FieldPath>();

  /** `object` is the field's value, if that is a reference. */
  addConstant(field: RuntimeField, address: Address, object?: Ref): void {
    const toHolder = field.isStatic ? [] : this.origins.get((address - field.offset) as Ref);
    this.areComplete &&= toHolder !== undefined;
    const path = [...(toHolder ?? []), field];
    if (!this.constants.has(address)) this.constants.set(address, path);
    if (object && !this.origins.has(object)) this.origins.set(object, path);
  }
}
