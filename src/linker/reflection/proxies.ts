// A release build cannot generate a class, so it makes beforehand the proxy classes that the program may ask for.
import { classNameOf } from "../../formats/classfile/descriptors.ts";
import { Access } from "../../formats/dex/access-flags.ts";
import { RuntimeClass } from "../../runtime/classes/class.ts";
import type { Loader } from "../../runtime/classes/loader.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { convertGenerated } from "../dynamic/define.ts";
import { proxyClass } from "../dynamic/proxy-class.ts";
import { append } from "../reachability/facts.ts";
import type { MethodScan } from "../reachability/method-scan.ts";
import { isFailure, orFailure, supertypesOf } from "../reachability/world.ts";
import { proxyKeyOf } from "../release/left-out.ts";
import type { Exposure } from "./exposure.ts";
import { annotationUseOf, thrownTypesOf } from "./mentioned-types.ts";
import { MAKES_PROXY } from "./reflective-api.ts";

export class Proxies {
  /** By `proxyKeyOf`. */
  readonly classes = new Map<string, RuntimeClass>();

  constructor(private readonly exposure: Exposure) {
    const { world, exposed, described } = exposure;
    world.app.calls.whenAny(MAKES_PROXY, () => {
      exposed.each((cls) => this.add([cls]));
      world.reached.each((method) => {
        if (!method.owner.loader.isBoot) for (const list of classArraysOf(world.scans.get(method)!)) this.add(list);
      });
    });
    world.reachedNames.when("sun.reflect.annotation.AnnotationParser.annotationForMap", () => {
      described.each((cls) => !cls.loader.isBoot && this.addAnnotationsOf(cls));
      exposed.each((cls) => cls.loader.isBoot && this.addAnnotationsOf(cls));
    });
  }

  /** In the loaders that a program would name: its own, and that of the interfaces. */
  add(interfaces: readonly RuntimeClass[]): void {
    const { appLoader, bootLoader } = this.exposure.world.vm.linker;
    this.define(interfaces, appLoader);
    if (interfaces.every(({ loader }) => loader.isBoot)) this.define(interfaces, bootLoader);
  }

  private define(interfaces: readonly RuntimeClass[], loader: Loader): void {
    const key = proxyKeyOf(loader, interfaces);
    if (this.classes.has(key) || !interfaces.every((type) => type.isInterface)) return;
    if (new Set(interfaces).size < interfaces.length) return;
    const { exposure } = this;
    const { world } = exposure;
    const object = world.libraryClass("java.lang.Object");
    const hidden = interfaces.find((type) => !(type.accessFlags & Access.Public));
    const prefix = hidden ? classNameOf(hidden.descriptor).replace(/[^/]*$/, "") : "";
    const file = proxyClass({
      name: `${prefix}$Proxy${this.classes.size}`,
      isPublic: !hidden,
      interfaces: interfaces.map((type) => classNameOf(type.descriptor)),
      methods: methodsOf([object, ...interfaces]),
    });
    if (hidden && hidden.loader !== loader) return;
    const cls = orFailure(() => world.vm.linker.defineClass(convertGenerated(file), loader));
    if (isFailure(cls)) return;
    cls.isTrusted = true;
    this.classes.set(key, cls);
    exposure.list(cls);
    exposure.construct(cls);
    for (const field of cls.fields) exposure.access(field);
  }

  private addAnnotationsOf(cls: RuntimeClass): void {
    const { world, exposed } = this.exposure;
    const { annotations, values } = annotationUseOf(cls);
    for (const type of values) {
      const value = world.keepType(type, cls.loader);
      if (value) exposed.add(value);
    }
    for (const type of annotations) {
      const annotation = world.keepType(type, cls.loader);
      if (!annotation) continue;
      this.define([annotation], annotation.loader);
      exposed.add(annotation);
      // Comparing with another implementation calls its members by reflection.
      for (const method of annotation.methods) if (method.isAbstract) this.exposure.call(method);
    }
  }
}

/** Sorted by signature, as dexheap.vm.ProxyClass numbers them. */
function methodsOf(types: readonly RuntimeClass[]): { signature: string; exceptions: string[] }[] {
  const declarations = new Map<string, RuntimeMethod[]>();
  for (const method of types.flatMap(supertypesOf).flatMap(({ methods }) => methods)) {
    const isOverridable = method.isVirtual && (method.accessFlags & (Access.Public | Access.Final)) === Access.Public;
    if (isOverridable) append(declarations, method.name + method.proto.descriptor, method);
  }
  return [...declarations.keys()].sort().map((signature) => {
    const lists = declarations
      .get(signature)!
      .map(({ owner, def }) => thrownTypesOf(owner.def!.methodAnnotations(def)));
    return {
      signature,
      exceptions: lists[0].filter((type) => lists.every((list) => list.includes(type))).map(classNameOf),
    };
  });
}

/** The arrays that the method fills with class literals, in straight-line code. */
function classArraysOf({ instructions, method, world }: MethodScan): RuntimeClass[][] {
  const { def, loader } = method.owner;
  const held: (RuntimeClass | RuntimeClass[] | undefined)[] = [];
  const arrays: RuntimeClass[][] = [];
  for (const { operation, spec, index, a, b, args } of instructions) {
    const [value, other] = [held[a], held[b]];
    if (operation === "const-class") held[a] = world.find(def!.dex.type(index), loader);
    else if (operation === "move-object") held[a] = other;
    else if (operation === "new-array") held[a] = arrays[arrays.push([]) - 1];
    else if (spec.writes) held[a] = undefined;
    else if (operation === "aput-object" && value instanceof RuntimeClass && Array.isArray(other)) other.push(value);
    else if (operation === "filled-new-array") {
      arrays.push(args.map((register) => held[register]).filter((each) => each instanceof RuntimeClass));
    }
  }
  return arrays.filter((array) => array.length > 1);
}
