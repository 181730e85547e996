// The verifier compares types by name. So where a value passes between two loaders, its type's name must mean one
// class to both, now or whenever they come to load it, or an object could be used as an instance of another class.
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { Linker } from "../runtime/classes/linker.ts";
import type { Loader } from "../runtime/classes/loader.ts";
import { typeNameOf } from "../runtime/classes/names.ts";
import { GuestError } from "../runtime/guest-error.ts";

/** Loaders that must agree on one name, and the class once any of them knows it. */
interface Constraint {
  readonly loaders: Set<Loader>;
  cls: RuntimeClass | undefined;
}

const constraintsByLoader = new WeakMap<Loader, Map<string, Constraint>>();

const constraintOn = (loader: Loader, descriptor: string): Constraint | undefined =>
  constraintsByLoader.get(loader)?.get(descriptor);

const disagreement = (descriptor: string): GuestError =>
  new GuestError("java.lang.LinkageError", `Two class loaders disagree on the class ${typeNameOf(descriptor)}`);

/** Loads nothing. */
export function checkSameTypes(linker: Linker, descriptors: readonly string[], user: Loader, definer: Loader): void {
  // A standard loader asks the boot loader first, whose classes are fixed.
  if (user === definer || (definer.isBoot && user.isStandard)) return;
  for (const descriptor of descriptors) {
    const element = descriptor.slice(descriptor.lastIndexOf("[") + 1);
    if (element.length > 1) constrain(linker, element, [user, definer]);
  }
}

function constrain(linker: Linker, descriptor: string, loaders: readonly Loader[]): void {
  const [first, second] = loaders.map(
    (loader): Constraint =>
      constraintOn(loader, descriptor) ?? { loaders: new Set([loader]), cls: linker.findLoaded(descriptor, loader) },
  );
  if (first === second) return;
  if (first.cls && second.cls && first.cls !== second.cls) throw disagreement(descriptor);
  // The smaller joins the larger, since every loader may be tied to the boot loader.
  const [larger, smaller] = first.loaders.size >= second.loaders.size ? [first, second] : [second, first];
  larger.cls ??= smaller.cls;
  for (const loader of [...smaller.loaders, ...loaders]) {
    larger.loaders.add(loader);
    constraintsByLoader.set(loader, (constraintsByLoader.get(loader) ?? new Map()).set(descriptor, larger));
  }
}

/** Throws unless the loader is free to define a new class of this name. */
export function checkMayDefine(loader: Loader, descriptor: string): void {
  if (constraintOn(loader, descriptor)?.cls) throw disagreement(descriptor);
}

/** Notes what a name means to a loader from now on, and answers with it: the first class that the loader gave. */
export function recordLoaded(loader: Loader, cls: RuntimeClass): RuntimeClass {
  const known = loader.classes.get(cls.descriptor);
  if (known) return known;
  const constraint = constraintOn(loader, cls.descriptor);
  if (constraint && (constraint.cls ?? cls) !== cls) throw disagreement(cls.descriptor);
  if (constraint) constraint.cls = cls;
  loader.classes.set(cls.descriptor, cls);
  return cls;
}
