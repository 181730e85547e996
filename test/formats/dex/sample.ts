import { Access } from "../../../src/formats/dex/access-flags.ts";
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
