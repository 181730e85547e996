// What the class library reflects on for its own purposes.
import { Access } from "../../formats/dex/access-flags.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { supertypesOf, type World } from "../reachability/world.ts";
import { classNamedBy } from "./app-reflection.ts";
import { constantsOf } from "./constants.ts";
import type { Exposure } from "./exposure.ts";
import { CONSTRUCTS, FINDS_CLASS, FINDS_FIELD, FINDS_METHOD, INITIALIZES, SERIALIZES } from "./reflective-api.ts";

const SERIALIZATION_METHODS = /^(readObject|readObjectNoData|writeObject|readResolve|writeReplace)$/;
const LOGGING_CONFIGURATION = "system/java/conf/logging.properties";
/** Casts to these say nothing about what a class that was found by name is wanted for. */
const VAGUE_TYPES =
  /^java\.(lang\.(Object|Cloneable|Comparable|Throwable|\w*Exception|Error)|io\.Serializable|util\.(Map|Set|List|Collection))$/;

export function addLibraryReflection(exposure: Exposure): void {
  const { world } = exposure;
  const { reachedNames, library } = world;
  world.reached.each((method) => method.owner.loader.isBoot && addLookups(exposure, method));
  reachedNames.when("java.lang.Class.getEnumConstantsShared", () =>
    world.kept.each((cls) => {
      const values = cls.superclass?.name === "java.lang.Enum" ? cls.declaredMethod("values") : undefined;
      if (!values) return;
      for (const { classLiterals } of [world.app, library]) classLiterals.when(cls, () => exposure.call(values));
      world.inhabited.when(cls, () => exposure.call(values));
      exposure.exposed.when(cls, () => exposure.call(values));
    }),
  );
  library.calls.whenAny(FINDS_CLASS, () => library.strings.each((text) => addNamedClass(exposure, text)));
  // As a pool does, which is given a class and whose users cast what it makes.
  library.calls.whenAny(CONSTRUCTS, () =>
    library.classLiterals.each((cls) =>
      library.casts.when(cls, () => !cls.name.startsWith("java.") && exposure.construct(cls, 0)),
    ),
  );
  reachedNames.when("java.lang.invoke.SerializedLambda.readResolve", () =>
    world.kept.each((cls) => {
      const method = cls.declaredMethod("$deserializeLambda$");
      if (method) exposure.call(method);
    }),
  );
  library.strings.when("CREATOR", () =>
    world.instantiated.each((cls) => {
      if (cls.isSubtypeOf(world.libraryClass("android.os.Parcelable"))) addCreator(exposure, cls);
    }),
  );
  reachedNames.when("java.util.ServiceLoader.<init>", () => {
    for (const { classLiterals } of [world.app, library]) classLiterals.each((cls) => addProviders(exposure, cls));
  });
  reachedNames.when("java.net.URL$DefaultFactory.createURLStreamHandler", () => addUrlHandlers(exposure));
  reachedNames.when("java.util.logging.LogManager.readConfiguration", () => addLogHandlers(exposure));
  world.app.calls.whenAny(SERIALIZES, () => {
    for (const classes of [world.instantiated, exposure.exposed]) classes.each((cls) => addSerializable(exposure, cls));
  });
  reachedNames.when("java.util.concurrent.ForkJoinTask.getThrowableException", () => addCopiedExceptions(exposure));
  reachedNames.when("java.lang.invoke.Target.method", () => exposure.list(world.libraryClass("java.lang.Object")));
}

/** The library names a member in the method that looks it up, beside the literal of its class. */
function addLookups(exposure: Exposure, method: RuntimeMethod): void {
  const { calls, strings, classes } = constantsOf(exposure.world, method);
  if (INITIALIZES.some((name) => calls.has(name))) addInitialized(exposure.world, strings, classes);
  const findsMethod = FINDS_METHOD.some((name) => calls.has(name));
  if (!findsMethod && !FINDS_FIELD.some((name) => calls.has(name))) return;
  for (const cls of classes) {
    for (const field of cls.fields) if (strings.has(field.name)) exposure.access(field);
    for (const each of findsMethod ? cls.methods : []) {
      if (!strings.has(each.name)) continue;
      exposure.list(cls);
      exposure.call(each);
    }
  }
}

/** As SharedSecrets does, for the side effects. */
function addInitialized(world: World, names: Iterable<string>, literals: readonly RuntimeClass[]): void {
  for (const cls of literals) world.library.classLiterals.when(cls, () => world.initialize(cls));
  for (const name of names) {
    const cls = name.includes(".") ? classNamedBy(world, name) : undefined;
    if (cls) world.library.strings.when(name, () => world.initialize(cls));
  }
}

/** As security providers name their algorithms. One is made only if some code casts to a type that it has. */
function addNamedClass(exposure: Exposure, text: string): void {
  const { world } = exposure;
  const cls = text.includes(".") ? classNamedBy(world, text) : undefined;
  if (!cls) return;
  world.keep(cls);
  const types = supertypesOf(cls).filter(({ name }) => !VAGUE_TYPES.test(name));
  world.library.calls.whenAny(CONSTRUCTS, () => world.library.casts.whenAny(types, () => exposure.construct(cls)));
}

function addProviders(exposure: Exposure, service: RuntimeClass): void {
  const { world } = exposure;
  const { bootLoader, appLoader } = world.vm.linker;
  for (const source of [...bootLoader.sources, ...appLoader.sources]) {
    const list = new TextDecoder().decode(source.resource(`META-INF/services/${service.name}`));
    for (const name of list.replace(/#.*/g, "").split(/\s+/)) {
      const provider = classNamedBy(world, name);
      if (provider) exposure.construct(provider, 0);
    }
  }
}

/** Handlers and formatters are named by the library's own configuration, or by one that the app has as a string. */
function addLogHandlers(exposure: Exposure): void {
  const { world } = exposure;
  const addNamedIn = (text: string): void => {
    for (const [name] of text.matchAll(/java\.util\.logging\.\w+(Handler|Formatter)/g)) {
      const cls = classNamedBy(world, name);
      if (cls) exposure.construct(cls, 0);
    }
  };
  addNamedIn(new TextDecoder().decode(world.vm.linker.bootLoader.sources[0].resource(LOGGING_CONFIGURATION)));
  world.app.strings.each(addNamedIn);
}

/** A parcel has the name of a class, which may inherit the field. */
function addCreator(exposure: Exposure, cls: RuntimeClass): void {
  for (const type of supertypesOf(cls)) {
    const creator = type.declaredField("CREATOR");
    if (creator) exposure.access(creator);
  }
}

/** The class is found by the protocol. An app that makes URLs may take them from its input. */
function addUrlHandlers(exposure: Exposure): void {
  const { world } = exposure;
  const keep = (protocol: string): void => {
    const handler = classNamedBy(world, `sun.net.www.protocol.${protocol}.Handler`);
    if (handler) exposure.construct(handler, 0);
  };
  for (const { strings } of [world.app, world.library]) {
    strings.each((text) => /^[a-z]{3,6}:/.test(text) && keep(text.slice(0, text.indexOf(":"))));
  }
  world.app.calls.whenAny(["java.net.URL.<init>", "java.net.URI.toURL"], () => ["http", "https", "ftp"].forEach(keep));
}

function addSerializable(exposure: Exposure, cls: RuntimeClass): void {
  const { world } = exposure;
  const serializable = world.libraryClass("java.io.Serializable");
  if (cls.isArray || !cls.isSubtypeOf(serializable)) return;
  if (!cls.loader.isBoot && !(cls.accessFlags & (Access.Abstract | Access.Interface))) world.instantiate(cls);
  if (cls.isSubtypeOf(world.libraryClass("java.io.Externalizable"))) exposure.construct(cls, 0);
  if (cls.superclass?.name === "java.lang.Record") {
    for (const method of cls.methods) if (method.name !== "<clinit>") exposure.call(method);
  }
  for (let each: RuntimeClass | undefined = cls; each; each = each.superclass) {
    exposure.describe(each);
    for (const method of each.methods) if (SERIALIZATION_METHODS.test(method.name)) exposure.call(method);
    if (each.isSubtypeOf(serializable)) {
      addSerializedForm(exposure, each);
      continue;
    }
    const plain = each.declaredMethod("<init>", "()V");
    if (plain) exposure.call(plain);
  }
}

function addSerializedForm(exposure: Exposure, cls: RuntimeClass): void {
  const { world } = exposure;
  // Without a version, one is computed from all the members.
  if (!cls.declaredField("serialVersionUID")) exposure.list(cls);
  for (const field of cls.fields) {
    if (field.name.startsWith("serial")) exposure.access(field);
    world.keepType(field.type, cls.loader);
  }
}

/** A task's exception is made again, by a public constructor, for the thread that joins it. */
function addCopiedExceptions(exposure: Exposure): void {
  const world: World = exposure.world;
  const throwable = world.libraryClass("java.lang.Throwable");
  world.instantiated.each((cls) => {
    if (!cls.isSubtypeOf(throwable)) return;
    for (const method of cls.methods) {
      if (method.name === "<init>" && /^\((Ljava\/lang\/Throwable;)?\)V$/.test(method.proto.descriptor))
        exposure.call(method);
    }
    exposure.describe(cls);
    for (const { name, proto } of cls.methods) {
      for (const type of name === "<init>" ? proto.parameters : []) world.keepType(type, cls.loader);
    }
  });
}
