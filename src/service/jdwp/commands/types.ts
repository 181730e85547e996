// Classes, their members, and the debug info of methods.
import { Access } from "../../../formats/dex/access-flags.ts";
import type { CodeItem } from "../../../formats/dex/code-item.ts";
import { positionsOf, type Variable, variablesOf } from "../../../formats/dex/debug-info.ts";
import type { EncodedAnnotation } from "../../../formats/dex/records.ts";
import { NULL } from "../../../heap/views.ts";
import { asInteger, asSignature, asText, classValue, systemValue } from "../../../natives/lang/system-annotations.ts";
import type { RuntimeClass } from "../../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../../runtime/classes/members.ts";
import { slotOf } from "../locals.ts";
import { ErrorCode, refuse } from "../protocol.ts";
import type { Exchange } from "../session.ts";
import type { Commands } from "./index.ts";
import { referenceTypesOf } from "./virtual-machine.ts";

const SYNTHETIC_BITS = 0xf000_0000;
const CLASS_FILE_FLAGS = 0xffff;

export const genericSignatureOf = (cls: RuntimeClass): string => asSignature(classValue(cls, "Signature")) ?? "";
const signatureIn = (annotations: readonly EncodedAnnotation[]): string =>
  asSignature(systemValue(annotations, "Signature")) ?? "";

function modifiersOf(flags: number): number {
  const synchronized = flags & Access.DeclaredSynchronized ? Access.Synchronized : 0;
  return (flags & CLASS_FILE_FLAGS) | synchronized | (flags & Access.Synthetic ? SYNTHETIC_BITS : 0);
}

function writeFields({ input, out }: Exchange, withGeneric: boolean): void {
  out.list(input.cls().fields, (field) => {
    out.field(field).string(field.name).string(field.type);
    if (withGeneric) out.string(signatureIn(field.owner.def!.fieldAnnotations(field.def)));
    out.int(modifiersOf(field.accessFlags));
  });
}

function writeMethods({ input, out }: Exchange, withGeneric: boolean): void {
  out.list(input.cls().methods, (method) => {
    out.method(method).string(method.name).string(method.proto.descriptor);
    if (withGeneric) out.string(signatureIn(method.owner.def!.methodAnnotations(method.def)));
    out.int(modifiersOf(method.accessFlags));
  });
}

function codeItemOf({ owner, def, isNative }: RuntimeMethod): CodeItem {
  if (def.codeOffset === 0) refuse(isNative ? ErrorCode.NativeMethod : ErrorCode.AbsentInformation);
  return owner.def!.dex.code(def.codeOffset);
}

function writeVariables({ input, out }: Exchange, withGeneric: boolean): void {
  const method = input.memberMethod();
  const code = codeItemOf(method);
  const all = variablesOf(code, method.proto.parameters);
  // With no parameters to name, it cannot be told from a method that was compiled without names.
  if (all.length === 0 && !method.owner.methods.some(hasVariables)) refuse(ErrorCode.AbsentInformation);
  const rows: (Variable & { slot: number })[] = [];
  for (const variable of all.filter(({ name }) => name !== "this")) {
    const slot = slotOf(variable, all, code);
    const earlier = rows.find(
      (row) =>
        row.slot === slot && row.name === variable.name && row.type === variable.type && row.endPc === variable.startPc,
    );
    if (earlier) earlier.endPc = variable.endPc;
    else rows.push({ ...variable, slot });
  }
  out.int(code.ins).list(rows, ({ startPc, endPc, name, type, signature = "", slot }) => {
    out.long(startPc).string(name).string(type);
    if (withGeneric) out.string(signature);
    out.int(endPc - startPc).int(slot);
  });
}

const hasVariables = (method: RuntimeMethod): boolean =>
  method.def.codeOffset !== 0 && variablesOf(codeItemOf(method), method.proto.parameters).length > 0;

export const TYPE_COMMANDS: Commands = {
  "2.1 Signature": ({ input, out }) => out.string(input.cls().descriptor),
  "2.2 ClassLoader"({ vm, input, out }) {
    const { slot } = input.cls().loader;
    out.object(slot === 0 ? NULL : vm.views.loadRef(slot));
  },
  "2.3 Modifiers"({ input, out }) {
    const cls = input.cls();
    out.int(asInteger(classValue(cls, "InnerClass", "accessFlags")) ?? cls.accessFlags);
  },
  "2.4 Fields": (exchange) => writeFields(exchange, false),
  "2.5 Methods": (exchange) => writeMethods(exchange, false),
  "2.7 SourceFile": ({ input, out }) => out.string(input.cls().def?.sourceFile ?? refuse(ErrorCode.AbsentInformation)),
  "2.8 NestedTypes"({ vm, input, out }) {
    const { descriptor, loader } = input.cls();
    const prefix = `${descriptor.slice(0, -1)}$`;
    const isNested = (cls: RuntimeClass): boolean =>
      cls.loader === loader && cls.descriptor.startsWith(prefix) && !cls.descriptor.includes("$", prefix.length);
    out.list(referenceTypesOf(vm).filter(isNested), (cls) => out.taggedClass(cls));
  },
  "2.9 Status": ({ input, out }) => out.status(input.cls()),
  "2.10 Interfaces": ({ input, out }) => out.list(input.cls().interfaces, (cls) => out.cls(cls)),
  "2.11 ClassObject": ({ input, out }) => out.object(input.cls().mirror),
  "2.12 SourceDebugExtension": ({ input, out }) =>
    out.string(asText(classValue(input.cls(), "SourceDebugExtension")) ?? refuse(ErrorCode.AbsentInformation)),
  "2.13 SignatureWithGeneric"({ input, out }) {
    const cls = input.cls();
    out.string(cls.descriptor).string(genericSignatureOf(cls));
  },
  "2.14 FieldsWithGeneric": (exchange) => writeFields(exchange, true),
  "2.15 MethodsWithGeneric": (exchange) => writeMethods(exchange, true),
  // Dex has no such version.
  "2.17 ClassFileVersion": () => refuse(ErrorCode.AbsentInformation),

  "3.1 Superclass"({ input, out }) {
    const cls = input.cls();
    out.cls(cls.isInterface ? undefined : cls.superclass);
  },

  "6.1 LineTable"({ input, out }) {
    const method = input.memberMethod();
    if (method.isAbstract) return out.long(-1).long(-1).int(0);
    const code = codeItemOf(method);
    const positions = positionsOf(code).filter(({ pc }, i, all) => pc !== all[i - 1]?.pc);
    return out
      .long(0)
      .long(code.unitCount - 1)
      .list(positions, ({ pc, line }) => out.long(pc).int(line));
  },
  "6.2 VariableTable": (exchange) => writeVariables(exchange, false),
  "6.4 IsObsolete": ({ out }) => out.byte(false),
  "6.5 VariableTableWithGeneric": (exchange) => writeVariables(exchange, true),

  "14.1 VisibleClasses"({ vm, input, out }) {
    const { linker, views } = vm;
    const object = input.object("l");
    const loader = linker.loaders.find(({ slot }) => slot !== 0 && views.loadRef(slot) === object) ?? linker.bootLoader;
    const isVisible = (cls: RuntimeClass): boolean =>
      cls.component ? isVisible(cls.component) : cls.loader.isBoot || linker.findLoaded(cls.descriptor, loader) === cls;
    out.list(referenceTypesOf(vm).filter(isVisible), (cls) => out.taggedClass(cls));
  },
  "17.1 ReflectedType": ({ vm, input, out }) => out.taggedClass(vm.classOfMirror(input.object("c"))),
};
