// The VM's classes, objects, values and places, as they are written in packets.
import { isReferenceType } from "../../formats/classfile/descriptors.ts";
import { NULL, type Ref } from "../../heap/views.ts";
import { instructionAt } from "../../linker/method-bodies.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";
import { ClassState } from "../../runtime/layout.ts";
import type { Value } from "../../runtime/natives.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Ids } from "./ids.ts";
import { ClassStatus, ErrorCode, refuse, TypeTag } from "./protocol.ts";
import { PacketReader, PacketWriter } from "./wire.ts";

export const OBJECT = "Ljava/lang/Object;";

/** The classes whose instances have a tag of their own, and the error for an object that is not one. */
const SPECIAL_CLASSES = {
  s: ["Ljava/lang/String;", ErrorCode.InvalidString],
  t: ["Ljava/lang/Thread;", ErrorCode.InvalidThread],
  g: ["Ljava/lang/ThreadGroup;", ErrorCode.InvalidThreadGroup],
  l: ["Ljava/lang/ClassLoader;", ErrorCode.InvalidClassLoader],
  c: ["Ljava/lang/Class;", ErrorCode.InvalidObject],
  "[": ["", ErrorCode.InvalidArray],
} as const;

type SpecialTag = keyof typeof SPECIAL_CLASSES;

export const isObjectTag = (tag: string): boolean => tag === "L" || tag in SPECIAL_CLASSES;

/** Goes by names, so that it loads nothing. */
export function isAssignable(cls: RuntimeClass | undefined, type: string): boolean {
  if (cls === undefined) return false;
  if (cls.descriptor === type) return true;
  if (type[0] === "[") return isAssignable(cls.component, type.slice(1));
  return isAssignable(cls.superclass, type) || cls.interfaces.some((each) => isAssignable(each, type));
}

function tagOf(cls: RuntimeClass | undefined): string {
  if (cls === undefined || cls.isArray) return cls ? "[" : "L";
  const special = Object.entries(SPECIAL_CLASSES).find(([, [type]]) => type === cls.descriptor);
  return special?.[0] ?? tagOf(cls.superclass);
}

/** The data of a command. A reference that it gives is stale after any allocation. */
export class Incoming extends PacketReader {
  constructor(
    data: Uint8Array,
    private readonly ids: Ids,
  ) {
    super(data);
  }

  tag(): string {
    return String.fromCharCode(this.byte());
  }

  cls(): RuntimeClass {
    return this.ids.classes.get(this.id());
  }

  method(): RuntimeMethod {
    return this.ids.methods.get(this.id());
  }

  /** A method that follows its class. */
  memberMethod(): RuntimeMethod {
    this.cls();
    return this.method();
  }

  field(): RuntimeField {
    return this.ids.fields.get(this.id());
  }

  object(tag?: SpecialTag): Ref {
    const object = this.ids.objects.get(this.id());
    return tag === undefined || tagOf(this.ids.vm.classOf(object)) === tag ? object : refuse(SPECIAL_CLASSES[tag][1]);
  }

  /** One that has no tag, and is to be stored where `type` is expected. */
  value(type: string): Value {
    if (!isReferenceType(type)) return this.primitive(type);
    const id = this.id();
    if (id === 0) return NULL;
    const object = this.ids.objects.get(id);
    return isAssignable(this.ids.vm.classOf(object), type) ? object : refuse(ErrorCode.TypeMismatch);
  }

  taggedValue(type: string): Value {
    const tag = this.tag();
    return (isReferenceType(type) ? isObjectTag(tag) : tag === type)
      ? this.value(type)
      : refuse(ErrorCode.TypeMismatch);
  }
}

/** The data of a reply or an event. */
export class Outgoing extends PacketWriter {
  constructor(private readonly ids: Ids) {
    super();
  }

  cls(cls: RuntimeClass | undefined): this {
    return this.long(this.ids.classes.idOf(cls));
  }

  taggedClass(cls: RuntimeClass): this {
    return this.byte(cls.isArray ? TypeTag.Array : cls.isInterface ? TypeTag.Interface : TypeTag.Class).cls(cls);
  }

  status(cls: RuntimeClass): this {
    const isDone = cls.isInitialized || cls.isArray;
    const outcome = cls.state === ClassState.Failed ? ClassStatus.Failed : isDone ? ClassStatus.Initialized : 0;
    return this.int(ClassStatus.Linked | outcome);
  }

  method(method: RuntimeMethod): this {
    return this.long(this.ids.methods.idOf(method));
  }

  field(field: RuntimeField): this {
    return this.long(this.ids.fields.idOf(field));
  }

  object(object: Ref): this {
    return this.long(this.ids.objects.idOf(object));
  }

  taggedValue(type: string, value: Value): this {
    if (!isReferenceType(type)) return this.byte(type.charCodeAt(0)).primitive(type, value);
    const object = value as Ref;
    return this.byte(tagOf(object === NULL ? undefined : this.ids.vm.classOf(object)).charCodeAt(0)).object(object);
  }

  /** A code index is a dex pc, and -1 in a native method. */
  location(position: Position | undefined): this {
    if (position === undefined) return this.byte(TypeTag.Class).long(0).long(0).long(0);
    const { method, index } = position;
    return this.taggedClass(method.owner)
      .method(method)
      .long(index < 0 ? -1 : instructionAt(position).pc);
  }
}
