// Writes what a release build knows of each class that it keeps.
import { isReferenceType } from "../../formats/classfile/descriptors.ts";
import type { Annotation, FieldDef } from "../../formats/dex/records.ts";
import { NULL } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import { verifyClass } from "../method-bodies.ts";
import type { Program } from "../reachability/find-reachable.ts";
import { orFailure } from "../reachability/world.ts";
import type { MemberAnnotations, SavedClass, SavedField } from "./saved-class.ts";

/** By system annotation: the natives of Class that read it. Any other is read only through a described class. */
const READERS: Readonly<Record<string, readonly string[]>> = {
  InnerClass: ["readTraits", "getSimpleBinaryName0", "getEnclosingMethod0", "getDeclaringClass0"],
  EnclosingClass: ["getEnclosingMethod0", "getDeclaringClass0"],
  EnclosingMethod: ["getEnclosingMethod0"],
  MemberClasses: ["getDeclaredClasses0"],
  Signature: ["getGenericSignature0"],
  Record: ["isRecord0"],
  NestHost: ["getNestHost0", "getNestMembers0"],
  NestMembers: ["getNestMembers0"],
  PermittedSubclasses: ["getPermittedSubclasses0"],
};

const selectorOf = ({ name, proto }: RuntimeMethod): string => name + proto.descriptor;

/** The methods that have names and records at run time. With a virtual method come all that could override it. */
export function knownMethodsOf({ world, exposure }: Program): Set<RuntimeMethod> {
  const known = new Set([...world.named, ...[...exposure.described.all].flatMap(({ methods }) => methods)]);
  const reflected = new Set(
    [...exposure.described.all]
      .flatMap(({ methods }) => methods)
      .filter((method) => method.isVirtual)
      .map(selectorOf),
  );
  for (const method of [...world.classes].flatMap(({ methods }) => methods)) {
    // The runtime looks for an initialiser by its name, and must not conclude that there is none.
    const isSought = method.name === "<clinit>" || (method.isVirtual && reflected.has(selectorOf(method)));
    if (isSought) known.add(method);
  }
  return known;
}

export function describeClass(program: Program, known: ReadonlySet<RuntimeMethod>, cls: RuntimeClass): SavedClass {
  const { world, exposure, image } = program;
  const def = cls.def!;
  const isDescribed = exposure.described.has(cls);
  const isRead = ({ type, visibility }: Annotation): boolean => {
    const readers =
      visibility === "runtime" ? ["getRawAnnotations"] : READERS[type.slice(type.lastIndexOf("/") + 1, -1)];
    return readers?.some((name) => world.reachedNames.has(`java.lang.Class.${name}`));
  };
  const dropped = cls.fields.filter(
    ({ isStatic, type, offset }) =>
      isStatic && isReferenceType(type) && !image.slots.has(offset) && world.vm.views.loadRef(offset) !== NULL,
  );
  const failure = exposure.exposed.has(cls) ? orFailure(() => verifyClass(world.vm.linker, cls)) : undefined;
  return {
    flags: def.accessFlags,
    superclass: def.superclass,
    interfaces: unlessEmpty(def.interfaces),
    file: def.sourceFile,
    instanceFields: unlessEmpty(def.instanceFields.map(savedFieldOf)),
    staticFields: unlessEmpty(def.staticFields.map(savedFieldOf)),
    methods: cls.methods.map((method) =>
      known.has(method) ? [method.name, method.proto.descriptor, method.accessFlags] : method.accessFlags,
    ),
    direct: def.directMethodCount,
    annotations: atRunTime(def.annotations()).filter((each) => isDescribed || isRead(each)),
    members: isDescribed ? memberAnnotationsOf(cls) : undefined,
    host: cls.host?.record,
    isTrusted: cls.isTrusted !== cls.loader.isBoot || undefined,
    isHidden: cls.isHidden || undefined,
    verifyError: failure instanceof GuestError ? failure.message : undefined,
    dropped: unlessEmpty(dropped.map(({ name }) => name)),
  };
}

const savedFieldOf = ({ id, accessFlags }: FieldDef): SavedField => [id.name, id.type, accessFlags];

const unlessEmpty = <Item>(items: readonly Item[]): readonly Item[] | undefined =>
  items.length > 0 ? items : undefined;

const atRunTime = (annotations: Annotation[]): Annotation[] =>
  annotations.filter(({ visibility }) => visibility !== "build");

function memberAnnotationsOf({ def, fields, methods }: RuntimeClass): MemberAnnotations {
  const byPosition = <List extends unknown[]>(lists: List[]): Record<number, List> =>
    Object.fromEntries([...lists.entries()].filter(([, list]) => list.flat().length > 0));
  return {
    fields: byPosition(fields.map((field) => atRunTime(def!.fieldAnnotations(field.def)))),
    methods: byPosition(methods.map((method) => atRunTime(def!.methodAnnotations(method.def)))),
    parameters: byPosition(methods.map((method) => def!.parameterAnnotations(method.def).map(atRunTime))),
  };
}
