// Writes the data that hangs off class definitions, a section at a time, each before the sections that point to it.

import { Access } from "../dex/access-flags.ts";
import { type Annotation, VISIBILITIES } from "../dex/records.ts";
import { hasDebugInfo, writeCodeItem, writeDebugInfo } from "./code-items.ts";
import type { OutputClass, OutputField, OutputMethod } from "./model.ts";
import type { Pools } from "./pools.ts";
import { Section, type SectionWriter } from "./sections.ts";
import { compareText, defaultValue, type Indexed, sortedByIndex, writeAnnotation, writeArray } from "./values.ts";

export interface ClassOffsets {
  annotations: number;
  data: number;
  staticValues: number;
}

interface SortedClass {
  cls: OutputClass;
  fields: Indexed<OutputField>[];
  methods: Indexed<OutputMethod>[];
}

const isStatic = ({ item }: Indexed<OutputField>): boolean => (item.accessFlags & Access.Static) !== 0;
const isDirect = ({ item }: Indexed<OutputMethod>): boolean =>
  (item.accessFlags & (Access.Static | Access.Private | Access.Constructor)) !== 0;
const isAnnotated = (annotations: readonly Annotation[]): boolean => annotations.length > 0;

const NO_INDEX = -1;

export function writeTypeList(sections: SectionWriter, pools: Pools, types: readonly string[]): number {
  if (types.length === 0) return 0;
  return sections.shared(Section.TypeLists, () => {
    sections.out.u4(types.length);
    for (const type of types) sections.out.u2(pools.type(type).index);
  });
}

export function classDefWords(
  pools: Pools,
  cls: OutputClass,
  interfacesOffset: number,
  offsets: ClassOffsets,
): number[] {
  for (const type of cls.interfaces) pools.type(type);
  return [
    pools.type(cls.descriptor).index,
    cls.accessFlags,
    cls.superclass === undefined ? NO_INDEX : pools.type(cls.superclass).index,
    interfacesOffset,
    cls.sourceFile === undefined ? NO_INDEX : pools.string(cls.sourceFile).index,
    offsets.annotations,
    offsets.data,
    offsets.staticValues,
  ];
}

export class ClassItemWriter {
  private readonly classes: SortedClass[];
  private readonly setOffsets = new Map<readonly Annotation[], number>();
  private readonly parameterOffsets = new Map<OutputMethod, number>();

  constructor(
    private readonly sections: SectionWriter,
    private readonly pools: Pools,
    classes: readonly OutputClass[],
    /** Given for the methods whose code is not written here. */
    private readonly codeOffsets = new Map<OutputMethod, number>(),
  ) {
    this.classes = classes.map((cls) => ({
      cls,
      fields: sortedByIndex(cls.fields, ({ id }) => pools.field(id).index),
      methods: sortedByIndex(cls.methods, ({ id }) => pools.method(id).index),
    }));
  }

  /** Ends in the section of encoded arrays, so that call sites can follow. */
  write(): ClassOffsets[] {
    this.writeCode(this.methods);
    return this.writeMembers(this.writeAnnotations());
  }

  /** Returns the offset of each class's directory. */
  writeAnnotations(): number[] {
    this.writeAnnotationSets(this.methods);
    return this.classes.map((cls) => this.writeDirectory(cls));
  }

  writeMembers(directories: readonly number[]): ClassOffsets[] {
    const data = this.classes.map((cls) => this.writeClassData(cls));
    return this.classes.map((cls, index) => ({
      annotations: directories[index],
      data: data[index],
      staticValues: this.writeStaticValues(cls),
    }));
  }

  private get methods(): OutputMethod[] {
    return this.classes.flatMap(({ cls }) => cls.methods);
  }

  private writeCode(methods: readonly OutputMethod[]): void {
    const { sections } = this;
    const debugOffsets = methods.map(({ code, id }) => {
      if (code === undefined || !hasDebugInfo(code)) return 0;
      const offset = sections.begin(Section.DebugInfo);
      writeDebugInfo(sections.out, this.pools, code, id.proto.parameters.length);
      return offset;
    });
    methods.forEach((method, index) => {
      if (method.code === undefined) return;
      this.codeOffsets.set(method, sections.begin(Section.Code));
      writeCodeItem(sections.out, this.pools, method.code, debugOffsets[index]);
    });
  }

  private writeAnnotationSets(methods: readonly OutputMethod[]): void {
    const { sections, pools } = this;
    const withParameters = methods.filter((method) => method.parameterAnnotations.some(isAnnotated));
    const sets = this.classes
      .flatMap(({ cls }) => [cls, ...cls.fields, ...cls.methods])
      .map((owner) => owner.annotations)
      .filter(isAnnotated)
      .concat(withParameters.flatMap((method) => method.parameterAnnotations));
    const itemOffsets = sets.map((set) =>
      set
        .toSorted((left, right) => compareText(left.type, right.type))
        .map((item) =>
          sections.shared(Section.Annotations, () => {
            sections.out.u1(VISIBILITIES.indexOf(item.visibility));
            writeAnnotation(sections.out, pools, item);
          }),
        ),
    );
    sets.forEach((set, index) => {
      this.setOffsets.set(set, sections.offsetList(Section.AnnotationSets, itemOffsets[index]));
    });
    for (const method of withParameters) {
      const offsets = method.parameterAnnotations.map((set) => this.setOffsets.get(set)!);
      this.parameterOffsets.set(method, sections.offsetList(Section.AnnotationSetLists, offsets));
    }
  }

  private writeDirectory({ cls, fields, methods }: SortedClass): number {
    const setOffset = (owner: { annotations: readonly Annotation[] }): number | undefined =>
      isAnnotated(owner.annotations) ? this.setOffsets.get(owner.annotations) : undefined;
    const lists = [
      fields.map(({ index, item }) => ({ index, offset: setOffset(item) })),
      methods.map(({ index, item }) => ({ index, offset: setOffset(item) })),
      methods.map(({ index, item }) => ({ index, offset: this.parameterOffsets.get(item) })),
    ].map((list) => list.filter(({ offset }) => offset !== undefined));
    if (!isAnnotated(cls.annotations) && lists.every((list) => list.length === 0)) return 0;

    const { out } = this.sections;
    const start = this.sections.begin(Section.AnnotationDirectories);
    out.u4(setOffset(cls) ?? 0);
    for (const list of lists) out.u4(list.length);
    for (const { index, offset } of lists.flat()) {
      out.u4(index);
      out.u4(offset!);
    }
    return start;
  }

  private writeClassData({ fields, methods }: SortedClass): number {
    if (fields.length + methods.length === 0) return 0;
    const { out } = this.sections;
    const start = this.sections.begin(Section.ClassData);
    const groups: Indexed<OutputField | OutputMethod>[][] = [
      fields.filter(isStatic),
      fields.filter((field) => !isStatic(field)),
      methods.filter(isDirect),
      methods.filter((method) => !isDirect(method)),
    ];
    for (const group of groups) out.uleb(group.length);
    for (const group of groups) {
      let previous = 0;
      for (const { index, item } of group) {
        out.uleb(index - previous);
        out.uleb(item.accessFlags);
        if ("code" in item) out.uleb(this.codeOffsets.get(item) ?? 0);
        previous = index;
      }
    }
    return start;
  }

  private writeStaticValues({ fields }: SortedClass): number {
    const statics = fields.filter(isStatic);
    const count = statics.findLastIndex(({ item }) => item.initialValue !== undefined) + 1;
    if (count === 0) return 0;
    const values = statics.slice(0, count).map(({ item }) => item.initialValue ?? defaultValue(item.id.type));
    const start = this.sections.begin(Section.EncodedArrays);
    writeArray(this.sections.out, this.pools, values);
    return start;
  }
}
