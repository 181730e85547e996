// Re-encodes a class's dex annotations as class files store them (JVMS 4.7.16), which the library's parser reads.
import { type Annotation, type EncodedAnnotation, type EncodedValue, VISIBILITIES } from "../../formats/dex/records.ts";
import { UnsupportedError } from "../../formats/errors.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { asAnnotation, asInteger, asList, classValue } from "./system-annotations.ts";

/** Whose annotations are wanted. These match guest/dexheap/vm/Members.java. */
export const enum Target {
  Field = 0,
  Executable = 1,
  Parameters = 2,
  DefaultValue = 3,
  Component = 4,
  Class = 5,
}

type Constant = number | bigint | string;

const MAX_U16 = 0xffff;

const CONSTANT_TAGS: Partial<Record<EncodedValue["kind"], string>> = {
  byte: "B",
  short: "S",
  char: "C",
  int: "I",
  long: "J",
  float: "F",
  double: "D",
  boolean: "Z",
  string: "s",
  type: "c",
};

/** Dex has more kinds of value than an annotation can hold; null, for one. */
const isRepresentable = ({ kind }: EncodedValue): boolean =>
  kind in CONSTANT_TAGS || kind === "enum" || kind === "array" || kind === "annotation";

const visibleAtRuntime = (annotations: readonly Annotation[]): Annotation[] =>
  annotations.filter(({ visibility }) => visibility === "runtime");

/** All of a class is encoded at once, so that indices are the same in every run and a boot image may hold them. */
export class AnnotationTable {
  readonly constants: Constant[] = [];
  /** By target, then by slot. */
  private readonly encoded: (number[] | undefined)[][] = [];

  constructor(private readonly cls: RuntimeClass) {
    const { def, fields, methods } = cls;
    if (!def) return;
    const defaults = asAnnotation(classValue(cls, "AnnotationDefault"))?.elements ?? [];
    const set = (annotations: readonly Annotation[]): number[] | undefined =>
      this.setOrNothing(visibleAtRuntime(annotations));
    this.encoded[Target.Class] = [set(def.annotations())];
    this.encoded[Target.Field] = fields.map((field) => set(def.fieldAnnotations(field.def)));
    this.encoded[Target.Executable] = methods.map((method) => set(def.methodAnnotations(method.def)));
    this.encoded[Target.Parameters] = methods.map((method) => this.parameters(method));
    this.encoded[Target.Component] = this.components();
    this.encoded[Target.DefaultValue] = methods.map((method) => {
      const value = defaults.find(({ name }) => name === method.name)?.value;
      return value && isRepresentable(value) ? this.value(value) : undefined;
    });
  }

  /** Undefined if there are none. */
  bytesOf(target: Target, slot: number): Uint8Array | undefined {
    const bytes = this.encoded[target]?.[slot];
    return bytes && Uint8Array.from(bytes);
  }

  private parameters(method: RuntimeMethod): number[] | undefined {
    const sets = this.cls.def!.parameterAnnotations(method.def).map(visibleAtRuntime);
    if (sets.every((set) => set.length === 0)) return undefined;
    // A short list leaves out a method's last parameters, but those that a compiler put first in a constructor.
    while (method.name !== "<init>" && sets.length < method.proto.parameters.length) sets.push([]);
    return [sets.length, ...sets.flatMap((set) => this.set(set))];
  }

  private components(): (number[] | undefined)[] {
    const visibilities = asList(classValue(this.cls, "Record", "componentAnnotationVisibilities")).map(asList);
    const isVisible = (component: number, index: number): boolean =>
      asInteger(visibilities[component]?.[index]) === VISIBILITIES.indexOf("runtime");
    return asList(classValue(this.cls, "Record", "componentAnnotations")).map((list, component) =>
      this.setOrNothing(
        asList(list).flatMap((each, index) => (isVisible(component, index) && asAnnotation(each)) || []),
      ),
    );
  }

  private setOrNothing(annotations: readonly EncodedAnnotation[]): number[] | undefined {
    return annotations.length === 0 ? undefined : this.set(annotations);
  }

  private set(annotations: readonly EncodedAnnotation[]): number[] {
    return this.list(annotations, (annotation) => this.annotation(annotation));
  }

  private annotation({ type, elements }: EncodedAnnotation): number[] {
    const kept = elements.filter(({ value }) => isRepresentable(value));
    return [
      ...this.constant(type),
      ...this.list(kept, ({ name, value }) => [...this.constant(name), ...this.value(value)]),
    ];
  }

  private value(value: EncodedValue): number[] {
    const tagged = (tag: string, body: number[]): number[] => [tag.charCodeAt(0), ...body];
    switch (value.kind) {
      case "enum":
        return tagged("e", [...this.constant(value.value.owner), ...this.constant(value.value.name)]);
      case "annotation":
        return tagged("@", this.annotation(value.value));
      case "array":
        return tagged(
          "[",
          this.list(value.value.filter(isRepresentable), (item) => this.value(item)),
        );
      case "boolean":
        return tagged("Z", this.constant(Number(value.value)));
      default:
        return tagged(CONSTANT_TAGS[value.kind]!, this.constant((value as { value: Constant }).value));
    }
  }

  private list<Item>(items: readonly Item[], encode: (item: Item) => number[]): number[] {
    return [...this.u16(items.length), ...items.flatMap(encode)];
  }

  private constant(value: Constant): number[] {
    return this.u16(this.constants.push(value) - 1);
  }

  private u16(value: number): number[] {
    if (value > MAX_U16) throw new UnsupportedError(`more than ${MAX_U16} annotation values, as in ${this.cls.name}`);
    return [value >> 8, value & 0xff];
  }
}
