// The names that users read and write: those from before R8 if there is a mapping, else those in the dex file.
import { sourceOfBytes } from "../formats/byte-source.ts";
import type { FieldId, MethodId } from "../formats/dex/records.ts";
import { formatFrame, type Mapping, parseMapping } from "../formats/r8-mapping.ts";
import { binaryNameOf, descriptorOfBinaryName, typeNameOf } from "../runtime/classes/names.ts";

export interface SourceNames {
  /** "com.example.Photo[]" for a descriptor. */
  type(descriptor: string): string;
  method(id: MethodId): string;
  field(id: FieldId): string;
  /** The descriptor that the dex file has for a class of the source. */
  obfuscated(descriptor: string): string;
  /** Restores the frames and exception classes of the stack traces in a text. */
  retrace(text: string): string;
}

const FRAME = /^([ \t]*at )(\S+)\.([^.\s(]+)\(([^:)\n]*)(?::(\d+))?\)$/gm;
const THROWN = /^(Exception in thread "[^"\n]*" |[ \t]*(?:Caused by|Suppressed): |)([\w$.]+)(?=:|$)/gm;

/** Reads R8's or ProGuard's mapping.txt. */
export const readMapping = (name: string, bytes: Uint8Array): Mapping => parseMapping(sourceOfBytes(name, bytes));

export function sourceNamesOf(mapping: Mapping | undefined): SourceNames {
  if (!mapping) {
    return {
      type: typeNameOf,
      method: (id) => id.name,
      field: (id) => id.name,
      obfuscated: (descriptor) => descriptor,
      retrace: (text) => text,
    };
  }
  const type = (descriptor: string): string => mapping.className(typeNameOf(descriptor));
  return {
    type,
    method: (id) => mapping.methodName(binaryNameOf(id.owner), id.name, id.proto.parameters.map(type)),
    field: (id) => mapping.fieldName(binaryNameOf(id.owner), id.name),
    obfuscated: (descriptor) => descriptorOfBinaryName(mapping.shrunkClassName(binaryNameOf(descriptor))),
    retrace: (text) =>
      text
        .replace(THROWN, (all, prefix, name) => (prefix || name.includes(".") ? prefix + mapping.className(name) : all))
        .replace(FRAME, (all, prefix, className, method, sourceFile, line) => {
          const frame = { className, method, sourceFile, line: Number(line ?? 0) };
          const frames = mapping.retrace(frame);
          return frames[0] === frame ? all : frames.map((each) => prefix + formatFrame(each)).join("\n");
        }),
  };
}
