import { Access } from "../../../src/formats/dex/access-flags.ts";
import { dexChecksum } from "../../../src/formats/dex/checksum.ts";
import { DexFile } from "../../../src/formats/dex/dex-file.ts";
import type { Annotation, EncodedValue } from "../../../src/formats/dex/records.ts";
import type { OutputClass } from "../../../src/formats/dex-writer/model.ts";
import { fieldId, methodId, tinyClass, tinyMethod } from "./tiny-dex.ts";

export function note(value: EncodedValue): Annotation {
  return { visibility: "runtime", type: "LNote;", elements: [{ name: "value", value }] };
}

/** A class that uses most parts of the format. */
export function sampleClass(): OutputClass {
  const pick = tinyMethod(
    "static LSample;->pick(I)Ljava/lang/Object;",
    3,
    `sparse-switch v2 1:array 1000:text
     const-wide v0 -5000000000
     invoke-static v0 v1 Ljava/lang/Long;->valueOf(J)Ljava/lang/Long; catch Ljava/lang/Error;:text *:array
     move-result-object v0
     return-object v0
     :array
     new-array v0 v2 [S
     fill-array-data v0 2 1 -2
     return-object v0
     :text
     new-instance v0 Ljava/lang/String;
     invoke-direct v0 Ljava/lang/String;-><init>()V
     return-object v0`,
  );
  const run = {
    ...pick,
    id: methodId("LSample;->run()V"),
    accessFlags: Access.Public | Access.Native,
    code: undefined,
  };
  return tinyClass("LSample;", {
    interfaces: ["Ljava/lang/Runnable;"],
    sourceFile: "Sample.java",
    annotations: [note({ kind: "array", value: [{ kind: "type", value: "[I" }, { kind: "null" }] })],
    fields: [
      {
        id: fieldId("LSample;->LIMIT:J"),
        accessFlags: Access.Static | Access.Final,
        annotations: [],
        initialValue: { kind: "long", value: -129n },
      },
      {
        id: fieldId("LSample;->count:I"),
        accessFlags: Access.Volatile,
        annotations: [note({ kind: "string", value: "é" })],
        initialValue: undefined,
      },
    ],
    methods: [
      { ...pick, parameterAnnotations: [[note({ kind: "int", value: 2 })]] },
      { ...run, annotations: [note({ kind: "boolean", value: true })] },
    ],
  });
}

export function setWord(bytes: Uint8Array, at: number, value: number): void {
  new DataView(bytes.buffer, bytes.byteOffset).setUint32(at, value, true);
}

export function resealed(bytes: Uint8Array): Uint8Array {
  setWord(bytes, 8, dexChecksum(bytes));
  return bytes;
}

/** A version 041 container whose first file is empty, and whose second has these classes. */
export function containerOf(second: Uint8Array): Uint8Array {
  // Offsets count from the start of the container, so a second header at the end can share the first's data.
  const headerBytes = 0x78;
  const container = new Uint8Array(second.length + headerBytes);
  container.set(second);
  container.set(second.subarray(0, 0x70), second.length);
  // The longer header overwrites the start of the string table, which therefore moves to the end.
  const stringTable = second.slice(0x70, 0x70 + 4 * new DexFile("second.dex", second).poolSize("string"));
  const whole = new Uint8Array([...container, ...stringTable]);
  for (const [start, end] of [
    [0, second.length],
    [second.length, whole.length],
  ]) {
    const file = whole.subarray(start, end);
    file.set(new TextEncoder().encode("041"), 4);
    setWord(file, 0x20, file.length);
    setWord(file, 0x3c, container.length);
    setWord(file, 0x70, whole.length);
    setWord(file, 0x74, start);
    if (start === 0) setWord(file, 0x60, 0);
    resealed(file);
  }
  return whole;
}
