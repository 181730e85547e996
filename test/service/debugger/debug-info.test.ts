import assert from "node:assert/strict";
import { test } from "node:test";
import { openInput } from "../../../src/api/inputs/class-path.ts";
import { readInput } from "../../../src/cli/files.ts";
import { convertClasses } from "../../../src/dexer/convert.ts";
import { keepVariables } from "../../../src/dexer/variables.ts";
import { variablesOf } from "../../../src/formats/dex/debug-info.ts";
import { DexFile } from "../../../src/formats/dex/dex-file.ts";
import { asText, systemValue } from "../../../src/natives/lang/system-annotations.ts";
import { plainClass } from "../../api/programs.ts";
import { debuggeeJar } from "./processes.ts";

test("class files keep their variables only for a debugger", async () => {
  const jar = await debuggeeJar();
  const namesIn = (keepsVariables: boolean): string[] => {
    const { dex, methods } = openInput(Object.assign(readInput(jar), { keepsVariables })).findClass("LDebuggee;")!;
    const { codeOffset, id } = methods.find((each) => each.id.name === "spin")!;
    return variablesOf(dex.code(codeOffset), id.proto.parameters).map(({ name, type }) => `${type} ${name}`);
  };
  assert.deepEqual(namesIn(true), ["I seed", "I unused", "D half", "LDebuggee$Point; scratch", "J sum", "I i"]);
  assert.deepEqual(namesIn(false), []);
});

test("Kotlin's source map becomes the annotation that d8 writes", () => {
  const map = "SMAP\nÜber.kt\nKotlin\n*E\n";
  const cls = keepVariables({ ...plainClass("A"), debugExtension: new TextEncoder().encode(map) });
  const converted = new DexFile("a.dex", convertClasses([cls]).dexFiles[0]).classDef(0);
  assert.equal(asText(systemValue(converted.annotations(), "SourceDebugExtension")), map);
});
