// Which method overrides which, and which one a call selects.
import { Access } from "../formats/dex/access-flags.ts";
import type { Proto } from "../formats/dex/records.ts";
import { type ClassParts, packageOf, type RuntimeClass } from "../runtime/classes/class.ts";
import type { Linker } from "../runtime/classes/linker.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import { binaryNameOf } from "../runtime/classes/names.ts";
import { GuestError } from "../runtime/guest-error.ts";
import { ClassRecord, NO_VTABLE_INDEX } from "../runtime/layout.ts";
import { checkSameTypes } from "./loader-constraints.ts";

export interface VtableEntry {
  /** Among the class's methods. */
  readonly position: number;
  /** More than one if it overrides package-private methods that do not override each other. */
  readonly indices: readonly number[];
  readonly overridden: readonly RuntimeMethod[];
}

export interface VtablePlan {
  readonly length: number;
  readonly entries: readonly VtableEntry[];
}

/** Changes nothing, so that a class which cannot be linked leaves no trace. */
export function planVtable(linker: Linker, { def, superclass, loader, descriptor }: ClassParts): VtablePlan {
  let length = superclass?.word(ClassRecord.VtableLength) ?? 0;
  const entries: VtableEntry[] = [];
  if (!def || def.accessFlags & Access.Interface) return { length, entries };
  const canOverride = ({ accessFlags, owner }: RuntimeMethod): boolean =>
    (accessFlags & (Access.Public | Access.Protected)) !== 0 ||
    (owner.loader === loader && packageOf(owner.descriptor) === packageOf(descriptor));

  for (let position = def.directMethodCount; position < def.methods.length; position++) {
    const { name, proto } = def.methods[position].id;
    const indices: number[] = [];
    const overridden: RuntimeMethod[] = [];
    for (let ancestor = superclass; ancestor; ancestor = ancestor.superclass) {
      const inherited = ancestor.declaredMethod(name, proto.descriptor);
      if (!inherited?.isVirtual) continue;
      const occupant = vtableEntry(linker, superclass!, inherited.vtableIndex);
      if (!canOverride(inherited) && !canOverride(occupant)) continue;
      if (occupant.accessFlags & Access.Final) {
        const message = `Method ${name}${proto.descriptor} of ${binaryNameOf(descriptor)} overrides final ${occupant}`;
        throw new GuestError("java.lang.LinkageError", message);
      }
      if (!indices.includes(inherited.vtableIndex)) indices.push(inherited.vtableIndex);
      overridden.push(inherited, occupant);
    }
    entries.push({ position, indices: indices.length > 0 ? indices : [length++], overridden });
  }
  if (length >= NO_VTABLE_INDEX || def.methods.length > NO_VTABLE_INDEX) {
    throw new GuestError("java.lang.ClassFormatError", `Too many methods in ${binaryNameOf(descriptor)}`);
  }
  return { length, entries };
}

const vtableEntry = (linker: Linker, cls: RuntimeClass, index: number): RuntimeMethod =>
  linker.methodAt(cls.word(ClassRecord.Vtable + 4 * index));

/** The result may be abstract: calling it is what throws AbstractMethodError. */
export function selectMethod(linker: Linker, receiver: RuntimeClass, method: RuntimeMethod): RuntimeMethod {
  if (!method.isVirtual) return method;
  if (!method.owner.isInterface) return vtableEntry(linker, receiver, method.vtableIndex);
  const selected = selectImplementation(receiver, method);
  const { returnType, parameters } = method.proto;
  checkSameTypes(linker, [returnType, ...parameters], selected.owner.loader, method.owner.loader);
  return selected;
}

function selectImplementation(receiver: RuntimeClass, method: RuntimeMethod): RuntimeMethod {
  if (!receiver.isSubtypeOf(method.owner)) {
    const message = `Class '${receiver.name}' does not implement interface '${method.owner.name}' in call to '${method}'`;
    throw new GuestError("java.lang.IncompatibleClassChangeError", message);
  }
  for (let cls: RuntimeClass | undefined = receiver; cls; cls = cls.superclass) {
    const declared = cls.declaredMethod(method.name, method.proto.descriptor);
    if (!declared?.isVirtual) continue;
    if (declared.accessFlags & Access.Public) return declared;
    throw new GuestError("java.lang.IllegalAccessError", `Method '${declared}' implementing '${method}' is not public`);
  }
  const candidates = mostSpecificMethods(receiver, method.name, method.proto);
  const defaults = candidates.filter((candidate) => !candidate.isAbstract);
  if (defaults.length <= 1) return defaults[0] ?? candidates[0];
  throw new GuestError(
    "java.lang.IncompatibleClassChangeError",
    `Conflicting default method implementations ${method}`,
  );
}

/** The methods of this signature in the class's interfaces, but for those that a subinterface declares again. */
export function mostSpecificMethods(cls: RuntimeClass, name: string, proto: Proto): RuntimeMethod[] {
  const declared = [...cls.allInterfaces]
    .map((type) => type.declaredMethod(name, proto.descriptor))
    .filter((method): method is RuntimeMethod => method?.isVirtual === true);
  return declared.filter((method) => !declared.some((other) => other.owner.allInterfaces.has(method.owner)));
}
