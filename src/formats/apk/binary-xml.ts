import { InputError } from "../errors.ts";
import { Chunk, ChunkType, type ResourceValue, StringPool, valueAt } from "./chunk.ts";

export interface XmlAttribute {
  readonly name: string;
  /** Android identifies its own attributes by this and ignores their names, which shrinkers erase. 0 if none. */
  readonly resourceId: number;
  readonly value: ResourceValue;
}

export interface XmlElement {
  readonly name: string;
  readonly attributes: XmlAttribute[];
  readonly children: XmlElement[];
}

export const ATTRIBUTE_BYTES = 20;

/** Reads XML as aapt compiles it, and returns the root element. Text and namespaces are dropped. */
export function readBinaryXml(fileName: string, bytes: Uint8Array): XmlElement {
  if (bytes[0] !== ChunkType.Xml || bytes[1] !== 0) {
    throw new InputError("manifest-not-binary", {
      problem: `${fileName} is not compiled XML, so Android would not install this APK.`,
      remedy: "Build the APK with Gradle or aapt2, or pass its dex files instead.",
    });
  }
  const file = new Chunk(fileName, bytes);
  const document: XmlElement = { name: "", attributes: [], children: [] };
  const open = [document];
  let strings: StringPool | undefined;
  const resourceIds: number[] = [];
  for (const chunk of file.children()) {
    if (chunk.type === ChunkType.StringPool) {
      strings ??= new StringPool(chunk);
    } else if (chunk.type === ChunkType.ResourceMap) {
      for (let at = chunk.headerBytes; at + 4 <= chunk.u32(4); at += 4) resourceIds.push(chunk.u32(at));
    } else if (chunk.type === ChunkType.StartElement) {
      if (strings === undefined) throw file.damaged("it has no string pool");
      const element = readElement(chunk, strings, resourceIds);
      open[open.length - 1].children.push(element);
      open.push(element);
    } else if (chunk.type === ChunkType.EndElement && open.length > 1) {
      open.pop();
    }
  }
  if (document.children.length === 0) throw file.damaged("it has no root element");
  return document.children[0];
}

function readElement(chunk: Chunk, strings: StringPool, resourceIds: readonly number[]): XmlElement {
  const body = chunk.headerBytes;
  const first = body + chunk.u16(body + 8);
  const stride = chunk.u16(body + 10);
  const count = chunk.u16(body + 12);
  if (count > 0 && stride < ATTRIBUTE_BYTES) throw chunk.damaged("its attributes overlap");
  const attributes = Array.from({ length: count }, (_, i): XmlAttribute => {
    const at = first + i * stride;
    const nameIndex = chunk.u32(at + 4);
    const value = valueAt(chunk, at + 12, strings);
    return { name: strings.get(nameIndex), resourceId: resourceIds[nameIndex] ?? 0, value };
  });
  return { name: strings.get(chunk.u32(body + 4)), attributes, children: [] };
}
