// What an address or index in compiled code stands for. Its value differs from run to run, so code that is stored
// needs the meaning.
import type { Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";
import { type Code, linkedConstant } from "../../wasm/code.ts";

export type Referent =
  | { readonly kind: "class"; readonly cls: RuntimeClass }
  | { readonly kind: "method"; readonly method: RuntimeMethod }
  | { readonly kind: "static"; readonly field: RuntimeField }
  | { readonly kind: "immortal"; readonly object: Ref }
  /** The table slot of the bridge for these shorty letters. */
  | { readonly kind: "bridge"; readonly kinds: string }
  /** The tag of one of the unit's own sites. */
  | { readonly kind: "site"; readonly index: number }
  | { readonly kind: "unit" }
  /** Something that no other run could find again. */
  | { readonly kind: "nameless" };

export const NAMELESS: Referent = { kind: "nameless" };

export const constantFor: (value: number, referent: Referent) => Code = linkedConstant;

export const classRecord = (cls: RuntimeClass): Code => constantFor(cls.record, { kind: "class", cls });
export const methodRecord = (method: RuntimeMethod): Code => constantFor(method.record, { kind: "method", method });
export const staticAddress = (field: RuntimeField): Code => constantFor(field.offset, { kind: "static", field });
