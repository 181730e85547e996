// Compiles XML as aapt does, so that the example can make real APKs without the Android SDK.

import { ATTRIBUTE_BYTES, type XmlAttribute, type XmlElement } from "../src/formats/apk/binary-xml.ts";
import { ChunkType, type ResourceValue, ValueType } from "../src/formats/apk/chunk.ts";

const ANDROID_PREFIX = "android";
const ANDROID_NAMESPACE = "http://schemas.android.com/apk/res/android";
const NO_STRING = 0xffffffff;

export const u16 = (...values: number[]): number[] => values.flatMap((value) => [value & 0xff, (value >> 8) & 0xff]);
export const u32 = (...values: number[]): number[] => values.flatMap((value) => u16(value, value >>> 16));

/** @param header What follows the type and the two sizes. */
export function chunk(type: number, header: number[], body: number[]): number[] {
  const headerBytes = 8 + header.length;
  return [...u16(type, headerBytes), ...u32(headerBytes + body.length), ...header, ...body];
}

export function stringPool(strings: readonly string[]): number[] {
  const offsets: number[] = [];
  const data: number[] = [];
  for (const text of strings) {
    offsets.push(data.length);
    data.push(...u16(text.length, ...text.split("").map((unit) => unit.charCodeAt(0)), 0));
  }
  while (data.length % 4 !== 0) data.push(0);
  const dataStart = 28 + 4 * strings.length;
  return chunk(ChunkType.StringPool, u32(strings.length, 0, 0, dataStart, 0), [...u32(...offsets), ...data]);
}

export function typedValue(value: ResourceValue, indexOf: (text: string) => number): number[] {
  const encode = (type: number, data: number): number[] => [...u16(8), 0, type, ...u32(data)];
  switch (value.kind) {
    case "null":
      return encode(ValueType.Null, 0);
    case "reference":
      return encode(ValueType.Reference, value.id);
    case "string":
      return encode(ValueType.String, indexOf(value.value));
    case "boolean":
      return encode(ValueType.Boolean, value.value ? -1 : 0);
    case "integer":
      return encode(ValueType.Decimal, value.value);
    case "other":
      return encode(value.type, 0);
  }
}

function attributesIn(element: XmlElement): XmlAttribute[] {
  return [...element.attributes, ...element.children.flatMap(attributesIn)];
}

/** An attribute with a resource id is put in the `android:` namespace. Android wants those in order of id. */
export function writeBinaryXml(root: XmlElement): Uint8Array {
  // The resource map gives the ids of the pool's first strings, so the names that have one come first.
  const identified = attributesIn(root).filter(({ resourceId }) => resourceId !== 0);
  const idsByName = new Map(identified.map(({ name, resourceId }) => [name, resourceId]));
  const strings = [...idsByName.keys()];
  const indexOf = (text: string): number => (strings.includes(text) ? strings.indexOf(text) : strings.push(text) - 1);
  const node = (type: ChunkType, body: number[]): number[] => chunk(type, u32(1, NO_STRING), body);

  const attribute = ({ name, resourceId, value }: XmlAttribute): number[] => [
    ...u32(resourceId === 0 ? NO_STRING : indexOf(ANDROID_NAMESPACE), indexOf(name)),
    ...u32(value.kind === "string" ? indexOf(value.value) : NO_STRING),
    ...typedValue(value, indexOf),
  ];
  const element = ({ name, attributes, children }: XmlElement): number[] => {
    const tag = u32(NO_STRING, indexOf(name));
    const layout = u16(20, ATTRIBUTE_BYTES, attributes.length, 0, 0, 0);
    return [
      ...node(ChunkType.StartElement, [...tag, ...layout, ...attributes.flatMap(attribute)]),
      ...children.flatMap(element),
      ...node(ChunkType.EndElement, tag),
    ];
  };

  const namespace = u32(indexOf(ANDROID_PREFIX), indexOf(ANDROID_NAMESPACE));
  const nodes = [
    ...node(ChunkType.StartNamespace, namespace),
    ...element(root),
    ...node(ChunkType.EndNamespace, namespace),
  ];
  const resourceMap = chunk(ChunkType.ResourceMap, [], u32(...idsByName.values()));
  return Uint8Array.from(chunk(ChunkType.Xml, [], [...stringPool(strings), ...resourceMap, ...nodes]));
}
