import { decodeModifiedUtf8, stringOfUnits } from "../dex/modified-utf8.ts";
import { MAX_VALUE_NESTING } from "../limits.ts";
import { ClassInput } from "./class-input.ts";
import { descriptorOf, isFieldDescriptor, isMethodDescriptor } from "./descriptors.ts";
import { type Constant, type DynamicSite, type MemberRef, type MethodHandleRef, ReferenceKind } from "./model.ts";

const enum Tag {
  Utf8 = 1,
  Integer = 3,
  Float = 4,
  Long = 5,
  Double = 6,
  Class = 7,
  String = 8,
  Field = 9,
  Method = 10,
  InterfaceMethod = 11,
  NameAndType = 12,
  MethodHandle = 15,
  MethodType = 16,
  Dynamic = 17,
  InvokeDynamic = 18,
}

/** Indexed by tag; 0 where the tag is unknown or the size varies. */
const ENTRY_BYTES = [0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2];

export interface BootstrapMethod {
  handle: number;
  arguments: number[];
}

/** Finds the entries at once, and decodes and checks each on first use. */
export class ConstantPool {
  bootstrapMethods: BootstrapMethod[] = [];
  readonly sizeBytes: number;
  /** Where each entry's tag is; 0 for the unusable indices. */
  private readonly offsets: Int32Array;
  private readonly decoded: unknown[];
  private dynamicDepth = 0;

  constructor(private readonly input: ClassInput) {
    const count = input.u2();
    const start = input.position;
    this.offsets = new Int32Array(count);
    this.decoded = new Array(count);
    for (let index = 1; index < count; index++) {
      this.offsets[index] = input.position;
      const tag = input.u1();
      if (tag === Tag.Utf8) input.skip(input.u2());
      else input.skip(ENTRY_BYTES[tag] || input.fail(`constant ${index} has the unknown tag ${tag}`));
      if (tag === Tag.Long || tag === Tag.Double) index++;
    }
    this.sizeBytes = input.position - start;
  }

  private tag(index: number): number {
    const offset = this.offsets[index];
    return offset ? this.input.bytes[offset] : 0;
  }

  private expect(index: number, tag: Tag, what: string): void {
    if (this.tag(index) !== tag) this.input.fail(`constant ${index} should be ${what}`);
  }

  private operand(index: number, byteOffset: number): number {
    const at = this.offsets[index] + 1 + byteOffset;
    return (this.input.bytes[at] << 8) | this.input.bytes[at + 1];
  }

  private payload(index: number): ClassInput {
    return new ClassInput(this.input.name, this.input.bytes, this.offsets[index] + 1);
  }

  utf8(index: number): string {
    this.expect(index, Tag.Utf8, "text");
    this.decoded[index] ??= this.decodeText(index);
    return this.decoded[index] as string;
  }

  private decodeText(index: number): string {
    const start = this.offsets[index] + 3;
    const bytes = this.input.bytes.subarray(start, start + this.operand(index, 0));
    let highBits = 0;
    for (let at = 0; at < bytes.length; at++) highBits |= bytes[at];
    const text = highBits < 0x80 ? stringOfUnits(bytes) : decodeModifiedUtf8(bytes);
    return text ?? this.input.fail(`constant ${index} is not modified UTF-8`);
  }

  optionalUtf8(index: number): string | undefined {
    return index === 0 ? undefined : this.utf8(index);
  }

  descriptor(index: number, kind: "field" | "method"): string {
    const text = this.utf8(index);
    const valid = kind === "field" ? isFieldDescriptor(text) : isMethodDescriptor(text);
    return valid ? text : this.input.fail(`${JSON.stringify(text)} is not a ${kind} descriptor`);
  }

  className(index: number): string {
    this.expect(index, Tag.Class, "a class");
    if (this.decoded[index] === undefined) {
      const name = this.utf8(this.operand(index, 0));
      if (!isFieldDescriptor(descriptorOf(name))) this.input.fail(`${JSON.stringify(name)} is not a class name`);
      this.decoded[index] = name;
    }
    return this.decoded[index] as string;
  }

  optionalClassName(index: number): string | undefined {
    return index === 0 ? undefined : this.className(index);
  }

  nameAndType(index: number, kind: "field" | "method"): { name: string; descriptor: string } {
    this.expect(index, Tag.NameAndType, "a name and type");
    return { name: this.utf8(this.operand(index, 0)), descriptor: this.descriptor(this.operand(index, 2), kind) };
  }

  member(index: number, kind: "field" | "method"): MemberRef {
    const ownerIsInterface = kind === "method" && this.tag(index) === Tag.InterfaceMethod;
    if (!ownerIsInterface) this.expect(index, kind === "field" ? Tag.Field : Tag.Method, `a ${kind}`);
    if (this.decoded[index] === undefined) {
      const { name, descriptor } = this.nameAndType(this.operand(index, 2), kind);
      this.decoded[index] = { owner: this.className(this.operand(index, 0)), name, descriptor, ownerIsInterface };
    }
    return this.decoded[index] as MemberRef;
  }

  private methodHandle(index: number): MethodHandleRef {
    this.expect(index, Tag.MethodHandle, "a method handle");
    const kind: ReferenceKind = this.payload(index).u1();
    if (kind < ReferenceKind.GetField || kind > ReferenceKind.InvokeInterface) {
      this.input.fail(`method handle ${index} has the unknown kind ${kind}`);
    }
    return { kind, member: this.member(this.operand(index, 1), kind <= ReferenceKind.PutStatic ? "field" : "method") };
  }

  callSite(index: number): DynamicSite {
    this.expect(index, Tag.InvokeDynamic, "a call site");
    return this.dynamicSite(index, "method");
  }

  private dynamicSite(index: number, kind: "field" | "method"): DynamicSite {
    if (this.decoded[index] === undefined) {
      const entry = this.bootstrapMethods[this.operand(index, 0)];
      if (entry === undefined) this.input.fail(`constant ${index} has no bootstrap method`);
      if (this.dynamicDepth >= MAX_VALUE_NESTING) this.input.fail(`dynamic constant ${index} nests too deeply`);
      this.dynamicDepth++;
      this.decoded[index] = {
        ...this.nameAndType(this.operand(index, 2), kind),
        bootstrap: this.methodHandle(entry.handle),
        arguments: entry.arguments.map((argument) => this.constant(argument)),
      };
      this.dynamicDepth--;
    }
    return this.decoded[index] as DynamicSite;
  }

  constant(index: number): Constant {
    switch (this.tag(index)) {
      case Tag.Integer:
        return { kind: "int", value: this.payload(index).s4() };
      case Tag.Float:
        return { kind: "float", bits: this.payload(index).s4() };
      case Tag.Long:
        return { kind: "long", value: this.payload(index).s8() };
      case Tag.Double:
        return { kind: "double", bits: this.payload(index).s8() };
      case Tag.String:
        return { kind: "string", value: this.utf8(this.operand(index, 0)) };
      case Tag.Class:
        return { kind: "class", value: this.className(index) };
      case Tag.MethodType:
        return { kind: "method-type", value: this.descriptor(this.operand(index, 0), "method") };
      case Tag.MethodHandle:
        return { kind: "method-handle", value: this.methodHandle(index) };
      case Tag.Dynamic:
        return { kind: "dynamic", value: this.dynamicSite(index, "field") };
      default:
        return this.input.fail(`constant ${index} is not a value`);
    }
  }
}
