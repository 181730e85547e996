// Fields, static fields and array elements.
import { InputError } from "../../formats/errors.ts";
import { arrayDataOffset } from "../../heap/shape.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField } from "../../runtime/classes/members.ts";
import type { Vm } from "../../runtime/vm.ts";
import { listNames } from "../inputs/class-lookup.ts";
import type { Bridge } from "./bridge.ts";
import type { JavaObject } from "./java-object.ts";
import { toJava } from "./to-java.ts";
import type { Argument, JavaValue } from "./values.ts";

type Holder = JavaObject | RuntimeClass;

interface Place {
  readonly type: string;
  /** Whose loader knows the type. */
  readonly user: RuntimeClass;
  readonly base: JavaObject | undefined;
  readonly offset: number;
}

export function readField(bridge: Bridge, holder: Holder, key: string | number | RuntimeField): JavaValue {
  const { type, base, offset } = placeOf(bridge, holder, key);
  return bridge.toJs(type, bridge.vm.values.readStored(type, (base?.ref ?? 0) + offset));
}

export function writeField(bridge: Bridge, holder: Holder, key: string | number, argument: Argument): void {
  const { type, user, base, offset } = placeOf(bridge, holder, key);
  const value = toJava(bridge, argument, type, user);
  // Converting may have moved the holder.
  bridge.vm.objects.store(type, (base?.ref ?? 0) + offset, value);
  // Compiled code may have taken a static final field for a constant.
  if (!base) bridge.vm.jit?.invalidateAll("the host set a static field");
}

/** Declared first, then inherited. */
export function allFields(cls: RuntimeClass): RuntimeField[] {
  return [...cls.fields, ...(cls.superclass ? allFields(cls.superclass) : [])];
}

function placeOf(bridge: Bridge, holder: Holder, key: string | number | RuntimeField): Place {
  const [cls, base] = "cls" in holder ? [holder.cls, holder] : [holder, undefined];
  if (base && cls.component) return elementOf(bridge.vm, base, key);
  const field = typeof key === "object" ? key : fieldNamed(bridge, cls, String(key), base === undefined);
  bridge.vm.linker.checkReadable?.(field);
  if (field.isStatic) bridge.initialize(field.owner);
  return { type: field.type, user: field.owner, base: field.isStatic ? undefined : base, offset: field.offset };
}

function elementOf({ objects }: Vm, array: JavaObject, key: unknown): Place {
  const { cls } = array;
  const length = objects.lengthOf(array.ref);
  if (!Number.isInteger(key) || (key as number) < 0 || (key as number) >= length) {
    throw new RangeError(`${key} is not an index of this ${array.className}, whose length is ${length}.`);
  }
  const offset = arrayDataOffset(cls.elementShift) + ((key as number) << cls.elementShift);
  return { type: cls.component!.descriptor, user: cls, base: array, offset };
}

function fieldNamed({ names }: Bridge, cls: RuntimeClass, name: string, isStatic: boolean): RuntimeField {
  const inherited = [...cls.allInterfaces].flatMap((type) => type.fields);
  const fields = [...allFields(cls), ...inherited].filter((field) => field.isStatic || !isStatic);
  const found = fields.find(({ def }) => names.field(def.id) === name) ?? fields.find((field) => field.name === name);
  if (found) return found;
  throw new InputError("field-not-found", {
    problem: `${names.type(cls.descriptor)} has no ${isStatic ? "static " : ""}field ${name}.`,
    remedy: fields.length > 0 ? `It has ${listNames(fields.map(({ def }) => names.field(def.id)))}.` : "It has none.",
  });
}
