// Converts a class's methods and annotations as they are needed. Most of a library's never are.

import { malformedClass } from "../formats/classfile/class-input.ts";
import { isFieldDescriptor, protoOf } from "../formats/classfile/descriptors.ts";
import { Op } from "../formats/classfile/jvm-opcodes.ts";
import type { ClassFile, Code, Method } from "../formats/classfile/model.ts";
import type { ClassDef } from "../formats/dex/dex-file.ts";
import { ANNOTATIONS_HANDLE, type GrowingContents, GrowingDex } from "../formats/dex/growing-dex.ts";
import { GrowingWriter } from "../formats/dex-writer/growing-writer.ts";
import type { OutputClass } from "../formats/dex-writer/model.ts";
import { ClassConverter, fileNameOf, hasBody, poolOverflow } from "./convert-class.ts";

/** A method's handle is its position in the class file, from 1. */
class Conversion {
  readonly writer: GrowingWriter;
  private readonly converter: ClassConverter;
  private readonly outline: OutputClass;
  /** Of the methods with call sites, from when they are desugared until they are converted. */
  private readonly desugared = new Map<Method, Code>();
  private methodsDesugared = 0;
  private typesChecked = 0;

  constructor(private readonly cls: ClassFile) {
    this.converter = new ClassConverter(cls);
    this.outline = this.converter.outline();
    const handles = new Map(this.outline.methods.map((method, i) => [method, hasBody(cls.methods[i]) ? i + 1 : 0]));
    this.writer = new GrowingWriter(this.outline, handles);
    this.check();
  }

  addPart(handle: number): void {
    if (handle === ANNOTATIONS_HANDLE) {
      this.converter.annotate(this.outline);
      this.writer.addAnnotations();
    } else this.addCode(handle);
    this.check();
  }

  private addCode(handle: number): void {
    const method = this.cls.methods[handle - 1];
    if (hasCallSites(method)) while (this.methodsDesugared < handle) this.desugarNext();
    const code = this.converter.code(method, this.desugared.get(method));
    this.writer.addCode(handle, code, protoOf(method.descriptor).parameters.length);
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
    this.dex = new GrowingDex(name, this.contents, stored !== undefined, (handle) => this.addPart(handle));
    if (!stored) checkByReading(this.dex.classDef(0));
  }

  generated(number: number): ClassFile | undefined {
    return this.converting().generated(number);
  }

  private addPart(handle: number): GrowingContents {
    const conversion = this.converting();
    conversion.addPart(handle);
    this.contents = conversion.writer.contents;
    this.onGrowth?.();
    return this.contents;
  }

  private converting(): Conversion {
    if (this.conversion) return this.conversion;
    const conversion = new Conversion(this.read());
    // The same parts in the same order give the same indices.
    const parts = this.stored?.tables.parts ?? [];
    for (let at = 0; at < parts.length; at += 2) conversion.addPart(parts[at]);
    this.conversion = conversion;
    return conversion;
  }
}
