// Finds the classes and methods that a script names.
import { Access } from "../../formats/dex/access-flags.ts";
import type { MethodId } from "../../formats/dex/records.ts";
import { isAndroidApi } from "../../linker/platform.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { PRIMITIVE_NAMES } from "../../runtime/classes/names.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import { descriptorOfName, requireClass } from "../inputs/class-lookup.ts";
import type { Bridge } from "./bridge.ts";
import { methodNotFound, methodsNamed, parseMethodName, splitMember } from "./method-name.ts";
import { chooseOverload, type gatherRest } from "./overloads.ts";
import type { Argument } from "./values.ts";

const idOf = ({ def }: RuntimeMethod): MethodId => def.id;

export class Members {
  private readonly byFullName = new Map<string, readonly RuntimeMethod[]>();
  private readonly byClass = new Map<RuntimeClass, Map<string, readonly RuntimeMethod[]>>();

  constructor(private readonly bridge: Bridge) {}

  /** Looks in the class path and the library, then in whatever loaders the guest has made. */
  classNamed(name: string): RuntimeClass {
    const { bridge } = this;
    const { linker } = bridge.vm;
    if (name.endsWith("[]")) return linker.arrayOf(this.classNamed(name.slice(0, -2)));
    const primitive = Object.keys(PRIMITIVE_NAMES).find((kind) => PRIMITIVE_NAMES[kind] === name);
    const descriptor = primitive ?? bridge.names.obfuscated(descriptorOfName(name));
    const found =
      linker.appLoader.classes.get(descriptor) ??
      bridge.service(() => {
        let cls = linker.findClass(descriptor, linker.appLoader);
        for (const loader of linker.loaders.slice(2)) cls ??= linker.findInSources(descriptor, loader);
        return cls;
      });
    if (found) return found;
    if (!isAndroidApi(descriptor)) requireClass(bridge.classPath, name);
    return bridge.loadClass(descriptor, linker.appLoader);
  }

  forget(): void {
    this.byFullName.clear();
    this.byClass.clear();
  }

  /** The overloads that a full name stands for. */
  named(fullName: string): readonly RuntimeMethod[] {
    let methods = this.byFullName.get(fullName);
    if (!methods) {
      const [className, member] = splitMember(fullName);
      methods = this.inClass(this.classNamed(className), member);
      this.byFullName.set(fullName, methods);
    }
    return methods;
  }

  inClass(cls: RuntimeClass, member: string): readonly RuntimeMethod[] {
    const known = this.byClass.get(cls) ?? this.byClass.set(cls, new Map()).get(cls)!;
    if (!known.has(member)) known.set(member, this.search(cls, member));
    return known.get(member)!;
  }

  choose(
    candidates: readonly RuntimeMethod[],
    args: readonly Argument[],
    argumentsFor?: typeof gatherRest,
  ): RuntimeMethod {
    if (candidates.length === 1 && candidates[0].proto.parameters.length === args.length) return candidates[0];
    const ids = candidates.map(idOf);
    return candidates[ids.indexOf(chooseOverload(ids, args, this.bridge.names, argumentsFor))];
  }

  private search(cls: RuntimeClass, member: string): RuntimeMethod[] {
    const { names } = this.bridge;
    const wanted = parseMethodName(member);
    const isConstructor = wanted.name === "<init>";
    const methods = isConstructor ? cls.methods : visibleMethods(cls);
    // A string's constructors are static factories.
    const sought = isConstructor && cls.descriptor === STRING_DESCRIPTOR ? { ...wanted, name: "create" } : wanted;
    const found = methodsNamed(methods, idOf, sought, names);
    if (found.length === 0) throw methodNotFound(cls.descriptor, wanted, methods.map(idOf), names);
    const written = found.filter((method) => !(method.accessFlags & Access.Bridge));
    const plain = written.length > 0 ? written : found;
    // The library's private overloads differ from Android's, and must not compete with its public ones.
    const offered = plain.filter(({ owner, accessFlags }) => !owner.loader.isBoot || accessFlags & Access.Public);
    return offered.length > 0 ? offered : plain;
  }
}

/** Declared and inherited, less those that are overridden. */
function visibleMethods(cls: RuntimeClass): RuntimeMethod[] {
  const owners: RuntimeClass[] = [];
  for (let each: RuntimeClass | undefined = cls; each; each = each.superclass) owners.push(each);
  const methods = new Map<string, RuntimeMethod>();
  for (const owner of [...owners, ...cls.allInterfaces]) {
    for (const method of owner.methods) {
      const isInherited = method.name[0] !== "<" && !(owner.isInterface && method.isStatic);
      const key = method.name + method.proto.descriptor;
      if ((owner === cls || isInherited) && !methods.has(key)) methods.set(key, method);
    }
  }
  return [...methods.values()];
}
