// Predicts the app's reflection from its ingredients: the class literals, the strings and the reflective calls that
// are reachable, wherever in the app each of them is.
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { descriptorOfBinaryName } from "../../runtime/classes/names.ts";
import { isConcrete, supertypesOf, type World } from "../reachability/world.ts";
import { type Exposure, isConstructor } from "./exposure.ts";
import { enclosingTypesOf, innerTypesOf, typesInSignatureOf } from "./mentioned-types.ts";
import {
  CONSTRUCTS,
  FINDS_CLASS,
  FINDS_FIELD,
  FINDS_METHOD,
  INVOKES,
  LISTS_CLASSES,
  LISTS_FIELDS,
  LISTS_METHODS,
  REFLECTS,
} from "./reflective-api.ts";

const isApp = (cls: RuntimeClass): boolean => !cls.loader.isBoot && !cls.isArray;

const isContainer = (cls: RuntimeClass): boolean =>
  [...cls.allInterfaces].some(({ name }) => name === "java.util.Collection" || name === "java.util.Map");

/** Whether a serialiser would make one by reflection, as the type of a field or of a type token. */
const isModel = (cls: RuntimeClass): boolean => isApp(cls) || (isConcrete(cls) && isContainer(cls));

/** The class whose binary name the text is, if there is one. */
export function classNamedBy(world: World, text: string): RuntimeClass | undefined {
  return /^(?:[\p{L}_$][\p{L}\d_$.]*|\[+(?:L[\p{L}\d_$.]+;|[ZBCSIJFD]))$/u.test(text)
    ? world.find(descriptorOfBinaryName(text))
    : undefined;
}

export function addAppReflection(exposure: Exposure): void {
  const { world, exposed } = exposure;
  const { strings, calls, classLiterals } = world.app;
  classLiterals.each((cls) => exposed.add(cls));
  calls.whenAny(FINDS_CLASS, () =>
    strings.each((text) => {
      const cls = classNamedBy(world, text);
      if (!cls) return;
      world.initialize(cls);
      exposed.add(cls);
    }),
  );
  world.reachedNames.whenAny(REFLECTS, () => world.kept.each((cls) => isApp(cls) && exposure.describe(cls)));
  addNesting(exposure);

  // An object's own class is as much at hand as a literal.
  const eachAtHand = (rule: (cls: RuntimeClass) => void): void => {
    const atHand = world.facts<RuntimeClass>();
    const add = (cls: RuntimeClass): void => {
      for (const type of supertypesOf(cls)) atHand.add(type);
    };
    exposed.each(add);
    world.instantiated.each((cls) => isApp(cls) && add(cls));
    atHand.each(rule);
  };
  const reflective = [...FINDS_METHOD, ...LISTS_METHODS, ...LISTS_FIELDS, ...CONSTRUCTS];
  calls.whenAny(reflective, () => exposed.each((cls) => exposure.list(cls)));
  calls.whenAny([...LISTS_METHODS, ...LISTS_FIELDS], () => eachAtHand((cls) => exposure.list(cls)));
  calls.whenAny([...FINDS_METHOD, ...INVOKES], () =>
    eachAtHand((cls) => {
      exposure.describe(cls);
      for (const method of cls.methods) strings.when(method.name, () => callByName(exposure, method));
    }),
  );
  calls.whenAny(FINDS_FIELD, () =>
    eachAtHand((cls) => {
      for (const field of cls.fields) strings.when(field.name, () => exposure.access(field));
      // A field brings no code but its class's initialiser, so it can be kept on less evidence than a method.
      if (isApp(cls)) exposed.when(cls, () => exposeFields(exposure, cls));
    }),
  );
  calls.whenAny(CONSTRUCTS, () => exposed.each((cls) => construct(exposure, cls)));
  calls.whenAny(LISTS_METHODS, () =>
    calls.whenAny(INVOKES, () => {
      exposed.each((cls) => callAll(exposure, cls));
      eachAtHand((cls) => isApp(cls) && callAnnotated(exposure, cls));
    }),
  );
  calls.whenAny(LISTS_FIELDS, () => exposed.each((cls) => exposeFields(exposure, cls)));
  // A serialiser looks for the constructors of whatever collection it meets, even to write it.
  calls.whenAny(LISTS_FIELDS, () =>
    calls.whenAny(CONSTRUCTS, () =>
      world.instantiated.each((cls) => isContainer(cls) && exposure.findConstructors(cls)),
    ),
  );
}

/** Code that must also run on an older Android gets at a newer class through a method that returns it. */
function callByName(exposure: Exposure, method: RuntimeMethod): void {
  const { world, exposed } = exposure;
  exposure.call(method);
  if (method.owner.name !== "java.lang.Class") return;
  world.app.calls.when("java.lang.reflect.Method.getReturnType", () => {
    const result = world.find(method.proto.returnType.replace(/^\[+/, ""));
    if (result) exposed.add(result);
  });
}

function construct(exposure: Exposure, cls: RuntimeClass): void {
  if (!isApp(cls)) return constructFromLibrary(exposure, cls);
  if (isConcrete(cls)) exposure.world.instantiate(cls);
  exposure.construct(cls);
}

/** A library's constructor can bring much, so it is kept only if the app also names the types that would find it. */
function constructFromLibrary(exposure: Exposure, cls: RuntimeClass): void {
  const { world, exposed } = exposure;
  for (const method of isConcrete(cls) ? cls.methods.filter(isConstructor) : []) {
    const types = method.proto.parameters.filter((type) => type.length > 1).flatMap((type) => world.find(type) ?? []);
    exposed.whenAll(types, () => exposure.call(method));
  }
}

/** As a test runner or a script engine does. */
function callAll(exposure: Exposure, cls: RuntimeClass): void {
  for (const { methods } of supertypesOf(cls).filter(isApp)) {
    for (const method of methods) if (method.name !== "<clinit>" && !isConstructor(method)) exposure.call(method);
  }
}

/** As an event bus does, which is given objects. */
function callAnnotated(exposure: Exposure, { def, methods }: RuntimeClass): void {
  for (const method of methods) {
    if (def!.methodAnnotations(method.def).some(({ visibility }) => visibility === "runtime")) exposure.call(method);
  }
}

/** As a serialiser does, which goes on to the types of the fields. */
function exposeFields(exposure: Exposure, cls: RuntimeClass): void {
  const { world, exposed } = exposure;
  for (const { fields, def, loader } of supertypesOf(cls).filter(isApp)) {
    for (const field of fields) {
      exposure.access(field);
      if (field.isStatic) continue;
      for (const type of [field.type.replace(/^\[+/, ""), ...typesInSignatureOf(def!.fieldAnnotations(field.def))]) {
        const held = world.find(type, loader);
        if (held && isModel(held)) exposed.add(held);
      }
    }
  }
}

/** Simple names, generic supertypes and nests load the classes that they mention. */
function addNesting({ world, described, exposed }: Exposure): void {
  const keepTypes = (cls: RuntimeClass, typesOf: typeof innerTypesOf): RuntimeClass[] =>
    typesOf(cls.def?.annotations() ?? []).flatMap((type) => world.keepType(type, cls.loader) ?? []);
  const asksForOuter = ["getDeclaringClass0", "getEnclosingMethod0", "getNestHost0"];
  world.reachedNames.whenAny(
    asksForOuter.map((name) => `java.lang.Class.${name}`),
    () => world.kept.each((cls) => keepTypes(cls, enclosingTypesOf)),
  );
  world.reachedNames.when("sun.reflect.generics.repository.ClassRepository.make", () =>
    world.kept.each((cls) => {
      if (!isApp(cls)) return described.when(cls, () => keepTypes(cls, typesInSignatureOf));
      // A type token names, as its superclass's argument, what a literal cannot.
      for (const type of keepTypes(cls, typesInSignatureOf)) {
        if (isModel(type) && cls.methods.every(isConstructor)) exposed.add(type);
      }
    }),
  );
  world.app.calls.whenAny(LISTS_CLASSES, () => exposed.each((cls) => keepTypes(cls, innerTypesOf)));
  world.reachedNames.when("java.lang.Class.getPermittedSubclasses0", () =>
    described.each((cls) => isApp(cls) && cls.isInterface && keepTypes(cls, innerTypesOf)),
  );
}
