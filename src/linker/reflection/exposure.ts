// What reflection may find. A release build describes a class's methods only if a rule here asks for that.
import { Access } from "../../formats/dex/access-flags.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Facts } from "../reachability/facts.ts";
import { isConcrete, supertypesOf, type World } from "../reachability/world.ts";
import { thrownTypesOf, typesInSignatureOf } from "./mentioned-types.ts";

export class Exposure {
  /** Classes whose methods all have names, and whose annotations are there. */
  readonly described: Facts<RuntimeClass>;
  /** Described classes whose members can be listed, as the types that those mention are kept. */
  readonly listed: Facts<RuntimeClass>;
  /** Classes that the app holds by a literal or a name, or that the user keeps. */
  readonly exposed: Facts<RuntimeClass>;

  constructor(readonly world: World) {
    this.described = world.facts();
    this.listed = world.facts();
    this.exposed = world.facts();
  }

  describe(cls: RuntimeClass): void {
    this.world.keep(cls);
    for (const type of supertypesOf(cls)) this.described.add(type);
  }

  list(cls: RuntimeClass): void {
    this.describe(cls);
    for (const type of supertypesOf(cls)) {
      if (!this.listed.add(type)) continue;
      for (const field of type.fields) this.keepTypesOfField(field);
      for (const method of type.methods) this.keepTypesOfMethod(method);
    }
  }

  /** Lets reflection find the field by its name, and read and write it. */
  access(field: RuntimeField): void {
    const { world } = this;
    this.describe(field.owner);
    this.keepTypesOfField(field);
    if (!field.isStatic) return;
    world.initialize(field.owner);
    world.readStatics.add(field);
    if (!(field.accessFlags & Access.Final)) world.writtenStatics.add(field);
  }

  /** Lets reflection find the method by its name, which shows its overloads too, and call it. */
  call(method: RuntimeMethod): void {
    const { owner, name } = method;
    this.describe(owner);
    for (const overload of owner.methods) if (overload.name === name) this.keepTypesOfMethod(overload);
    this.world.invoke(method);
  }

  /** Lets reflection find them, but not call them. */
  findConstructors(cls: RuntimeClass): void {
    this.describe(cls);
    for (const method of cls.methods.filter(isConstructor)) this.keepTypesOfMethod(method);
  }

  /** Without `arity`, by any constructor. */
  construct(cls: RuntimeClass, arity?: number): void {
    if (!isConcrete(cls)) return;
    for (const method of cls.methods) {
      if (isConstructor(method) && (arity ?? method.proto.parameters.length) === method.proto.parameters.length) {
        this.call(method);
      }
    }
  }

  private keepTypesOfField(field: RuntimeField): void {
    const { owner, type, def } = field;
    for (const each of [type, ...typesInSignatureOf(owner.def!.fieldAnnotations(def))]) {
      this.world.keepType(each, owner.loader);
    }
  }

  private keepTypesOfMethod({ owner, proto, def }: RuntimeMethod): void {
    const annotations = owner.def!.methodAnnotations(def);
    const generic = owner.loader.isBoot ? [] : typesInSignatureOf(annotations);
    for (const type of [proto.returnType, ...proto.parameters, ...thrownTypesOf(annotations), ...generic]) {
      this.world.keepType(type, owner.loader);
    }
  }
}

/** A string's constructors are static factories. */
export const isConstructor = ({ name, owner }: RuntimeMethod): boolean =>
  name === (owner.name === "java.lang.String" ? "create" : "<init>");
