// Converts a class's methods as they are needed. Most of a library's never run.

import { malformedClass } from "../formats/classfile/class-input.ts";
import { isFieldDescriptor, protoOf } from "../formats/classfile/descriptors.ts";
import { Op } from "../formats/classfile/jvm-opcodes.ts";
import type { ClassFile, Code, Method } from "../formats/classfile/model.ts";
import type { ClassDef } from "../formats/dex/dex-file.ts";
import { type GrowingContents, GrowingDex } from "../formats/dex/growing-dex.ts";
import { GrowingWriter } from "../formats/dex-writer/growing-writer.ts";
import { ClassConverter, fileNameOf, hasBody, poolOverflow } from "./convert-class.ts";

/** A method's handle is its position in the class file, from 1. */
class Conversion {
  readonly writer: GrowingWriter;
  private readonly converter: ClassConverter;
  /** Of the methods with call sites, from when they are desugared until they are converted. */
  private readonly desugared = new Map<Method, Code>();
  private methodsDesugared = 0;
  private typesChecked = 0;

  constructor(private readonly cls: ClassFile) {
    this.converter = new ClassConverter(cls);
    const outline = this.converter.outline();
    const handles = new Map(outline.methods.map((method, i) => [method, hasBody(cls.methods[i]) ? i + 1 : 0]));
    this.writer = new GrowingWriter(outline, handles);
    this.check();
  }

  addCode(handle: number): void {
    const method = this.cls.methods[handle - 1];
    if (hasCallSites(method)) while (this.methodsDesugared < handle) this.desugarNext();
    const code = this.converter.code(method, this.desugared.get(method));
    this.writer.addCode(handle, code, protoOf(method.descriptor).parameters.length);
    this.check();
    this.desugared.delete(method);
    method.code = undefined;
  }

  /** The class that desugaring makes with this number. */
  generated(number: number): ClassFile | undefined {
    const { generated } = this.converter;
    while (generated.length < number && this.methodsDesugared < this.cls.methods.length) this.desugarNext();
    return generated[number - 1];
  }

  /** Generated classes are numbered in the order of the file, whichever method runs first. */
  private desugarNext(): void {
    const method = this.cls.methods[this.methodsDesugared];
    if (hasCallSites(method)) this.desugared.set(method, this.converter.desugar(method));
    this.methodsDesugared++;
  }

  private check(): void {
    if (!this.writer.fits) throw poolOverflow(this.cls);
    const { types, strings } = this.writer.contents.tables;
    for (; this.typesChecked < types.length; this.typesChecked++) {
      const type = strings[types[this.typesChecked]];
      if (type === "V" || isFieldDescriptor(type)) continue;
      throw malformedClass(fileNameOf(this.cls), `${JSON.stringify(type.slice(0, 80))} is not a type descriptor`);
    }
  }
}

const hasCallSites = ({ code }: Method): boolean =>
  code?.instructions.some(({ op }) => op === Op.Invokedynamic) ?? false;

/** Stored contents are trusted, so what a reader checks must be checked before they are stored. */
function checkByReading(def: ClassDef): void {
  void def.methods;
  def.staticValues();
}

export class LazyClass {
  readonly dex: GrowingDex;
  contents: GrowingContents;
  /** Told whenever `contents` has grown. */
  onGrowth: (() => void) | undefined;
  private conversion: Conversion | undefined;

  /** With the `stored` contents of an earlier run, the class is not read until a method needs more. */
  constructor(
    name: string,
    private readonly read: () => ClassFile,
    private readonly stored?: GrowingContents,
  ) {
    this.contents = stored ?? this.converting().writer.contents;
    this.dex = new GrowingDex(name, this.contents, stored !== undefined, (handle) => this.addCode(handle));
    if (!stored) checkByReading(this.dex.classDef(0));
  }

  generated(number: number): ClassFile | undefined {
    return this.converting().generated(number);
  }

  private addCode(handle: number): GrowingContents {
    const conversion = this.converting();
    conversion.addCode(handle);
    this.contents = conversion.writer.contents;
    this.onGrowth?.();
    return this.contents;
  }

  private converting(): Conversion {
    if (this.conversion) return this.conversion;
    const conversion = new Conversion(this.read());
    // The same methods in the same order give the same indices.
    const codes = this.stored?.tables.codes ?? [];
    for (let at = 0; at < codes.length; at += 2) conversion.addCode(codes[at]);
    this.conversion = conversion;
    return conversion;
  }
}
