// Gives what code refers to a name that holds in every run, and finds it again by that name.

import { NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";
import { sizeShiftOf } from "../../runtime/classes/names.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import type { Vm } from "../../runtime/vm.ts";
import type { Referent } from "../ir/referent.ts";
import { type FieldPath, holdsRecord } from "../premises.ts";
import type { Name } from "./stored-unit.ts";

/** Code that embeds such a thing is not stored. */
export const NO_NAME: Name = ["nameless", "", 0];

/** Classes go by descriptor alone, so `see` hears of each: whoever keeps the name must check the class. */
export class Names {
  constructor(
    private readonly vm: Vm,
    private readonly see: (cls: RuntimeClass) => void = () => {},
  ) {}

  ofReferent(referent: Referent): Name {
    switch (referent.kind) {
      case "class":
        return this.inClass("class", referent.cls);
      case "method":
        return this.ofMethod(referent.method);
      case "static":
        return this.ofField(referent.field);
      case "immortal":
        return this.ofImmortal(referent.object);
      case "bridge":
        return ["bridge", referent.kinds, 0];
      case "site":
        return ["site", "", referent.index];
      case "unit":
        return ["unit", "", 0];
      case "nameless":
        return NO_NAME;
    }
  }

  ofMethod(method: RuntimeMethod): Name {
    return this.inClass("method", method.owner, method.position);
  }

  ofField(field: RuntimeField): Name {
    return this.inClass("field", field.owner, field.owner.fields.indexOf(field));
  }

  /** All that the compiler reads from a final field: its bits, or its object's identity, or its class and length. */
  ofValueAt(path: FieldPath): Name {
    const { views, heap, objects, linker } = this.vm;
    const field = path[path.length - 1];
    let address = path[0].offset;
    for (const { offset } of path.slice(1)) address = views.loadRef(address) + offset;
    const record = holdsRecord(field) ? views.i32[address >> 2] : 0;
    if (record !== 0) return this.inClass("class", linker.classAt(record));
    if (field.type.length === 1) {
      return ["bytes", views.u8.subarray(address, address + (1 << sizeShiftOf(field.type))).join(), 0];
    }
    const object = views.loadRef(address);
    if (object === NULL) return ["null", "", 0];
    if (heap.isImmortal(object)) return this.ofImmortal(object);
    const cls = this.vm.classOf(object);
    const hasLength = cls.isArray || cls.descriptor === STRING_DESCRIPTOR;
    return this.inClass("instance", cls, hasLength ? objects.lengthOf(object) : 0);
  }

  /** Undefined until it is loaded. The app's loader asks the boot loader first, so one name serves both. */
  classNamed(descriptor: string): RuntimeClass | undefined {
    const { linker } = this.vm;
    return linker.findLoaded(descriptor, linker.appLoader);
  }

  methodNamed([, descriptor, position]: Name): RuntimeMethod {
    return this.classNamed(descriptor)!.methods[position];
  }

  fieldNamed([, descriptor, position]: Name): RuntimeField {
    return this.classNamed(descriptor)!.fields[position];
  }

  /** For the names of addresses. Undefined for a literal that this run interned before any code named it: it moves. */
  addressNamed(name: Name): number | undefined {
    const [kind, text, number] = name;
    if (kind === "image") return number;
    if (kind === "method") return this.methodNamed(name).record;
    if (kind === "field") return this.fieldNamed(name).offset;
    if (kind !== "literal") return this.classNamed(text)![kind === "mirror" ? "mirror" : "record"];
    const literal = this.vm.strings.literal(text);
    return this.vm.heap.isImmortal(literal) ? literal : undefined;
  }

  private ofImmortal(object: Ref): Name {
    const { vm } = this;
    if (vm.heap.isInImage(object)) return ["image", "", object];
    const { descriptor } = vm.classOf(object);
    if (descriptor === "Ljava/lang/Class;") return this.inClass("mirror", vm.classOfMirror(object));
    const text = descriptor === STRING_DESCRIPTOR ? vm.strings.read(object) : undefined;
    const slot = text === undefined ? undefined : vm.strings.literals.get(text);
    return slot !== undefined && vm.views.loadRef(slot) === object ? ["literal", text!, 0] : NO_NAME;
  }

  private inClass(kind: string, cls: RuntimeClass, number = 0): Name {
    this.see(cls);
    return [kind, cls.descriptor, number];
  }
}
