// The library reads and writes raw memory wherever these members say, so reflection must not reach them.
// Android likewise hides its own internals from apps.
import { Access } from "../../formats/dex/access-flags.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";

/** Classes that show no member at all. */
const OPAQUE = /^L(dexheap\/(vm|io)\/|jdk\/internal\/(access|reflect|util)\/|java\/lang\/(System\$\d|String[LUC]))/;

/** Classes that show only their API and what serialization asks for. */
const GUARDED =
  /^L(dexheap\/isolate\/|jdk\/internal\/|java\/lang\/(invoke\/|reflect\/|ref\/|Class[;$]|String;|AbstractString)|java\/nio\/\w*Buffer|java\/util\/concurrent\/atomic\/\w+Updater\$|sun\/nio\/ch\/)/;

const SERIALIZATION_MEMBERS = /^(serialVersionUID|serialPersistentFields|(read|write)(Object|Resolve|Replace))$/;

/** Guarded classes whose own fields are their serialized form. */
const PLAIN_DATA = /(Exception|Error|\/SerializedLambda);$/;

const LOOKUP = "Ljava/lang/invoke/MethodHandles$Lookup;";

const VM_FIELDS = new Set([
  "java.lang.ClassLoader.vmLoader",
  "java.lang.Thread.eetop",
  "java.lang.Thread.threadStatus",
  "java.lang.Throwable.backtrace",
]);

/** Whether only the library may name this class. */
export const isInternalClass = (descriptor: string): boolean => /^Ldexheap\/(vm|io|build)\//.test(descriptor);

export function isVisible({ owner, name, accessFlags }: RuntimeField | RuntimeMethod): boolean {
  if (owner.host && owner.isTrusted) return false;
  if (!owner.loader.isBoot) return true;
  // Retrofit, for one, calls default methods through these. They grant access, and break no invariant.
  if (owner.descriptor === LOOKUP && (name === "<init>" || name === "IMPL_LOOKUP")) return true;
  if (OPAQUE.test(owner.descriptor) || VM_FIELDS.has(`${owner.name}.${name}`)) return false;
  if (!isGuarded(owner)) return true;
  // Deserialisation runs the constructor of a builder's superclass.
  if (name === "<init>" && owner.descriptor === "Ljava/lang/AbstractStringBuilder;") return true;
  return (accessFlags & (Access.Public | Access.Protected)) !== 0 || SERIALIZATION_MEMBERS.test(name);
}

const isGuarded = ({ descriptor }: RuntimeClass): boolean => GUARDED.test(descriptor) && !PLAIN_DATA.test(descriptor);
