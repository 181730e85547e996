// Code that javac never writes but shrinkers do, and that ART accepts or rejects in its own way.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import type { Outcome } from "../../scripts/support/process.ts";
import { Access } from "../../src/formats/dex/access-flags.ts";
import { scratchDirectory } from "../cli/scratch.ts";
import { dexBytes, fieldId, tinyClass, tinyMethod } from "../formats/dex/tiny-dex.ts";
import { runDexheap } from "../support/vms.ts";

const STRING = "Ljava/lang/String;";
const CLASS = "Ljava/lang/Class;";
const PRINT_RESULT = `move-result-object v0
  sget-object v1 Ljava/lang/System;->out:Ljava/io/PrintStream;
  invoke-virtual v1 v0 Ljava/io/PrintStream;->println(Ljava/lang/Object;)V
  return-void`;

function run(context: TestContext, main: string, ...classes: ReturnType<typeof tinyClass>[]): Promise<Outcome> {
  const path = join(scratchDirectory(context, {}), "main.dex");
  const methods = [tinyMethod(`static LMain;->main([${STRING})V`, 4, main)];
  writeFileSync(path, dexBytes(tinyClass("LMain;", { methods }), ...classes));
  return runDexheap({ classPath: [path], mainClass: "Main" });
}

test("a class without constructors inherits one, and invoke-super may name the caller's own class", async (context) => {
  const parentName = tinyMethod(`LParent;->name()${STRING}`, 2, "const-string v0 parent | return-object v0");
  const callSuper = `invoke-super v1 LChild;->name()${STRING} | move-result-object v0 | return-object v0`;
  const { stdout } = await run(
    context,
    `new-instance v0 LChild; | invoke-direct v0 LChild;-><init>()V
     invoke-virtual v0 LChild;->name()${STRING} | ${PRINT_RESULT}`,
    tinyClass("LParent;", { methods: [parentName] }),
    tinyClass("LChild;", { superclass: "LParent;", methods: [tinyMethod(`LChild;->name()${STRING}`, 2, callSuper)] }),
  );
  assert.equal(stdout, "parent\n");
});

test("a method is found by name although another names a missing class", async (context) => {
  const methods = ["kept()V", "broken(LGone;)V"].map((name) => tinyMethod(`static LLib;->${name}`, 1, "return-void"));
  const { stdout } = await run(
    context,
    `const-class v0 LLib; | const-string v1 kept | const v2 0
     invoke-virtual v0 v1 v2 ${CLASS}->getDeclaredMethod(${STRING}[${CLASS})Ljava/lang/reflect/Method;
     ${PRINT_RESULT}`,
    tinyClass("LLib;", { methods }),
  );
  assert.match(stdout, /void Lib\.kept\(\)/);
});

test("Class.forName rejects a class for a method that never runs", async (context) => {
  const { stderr } = await run(
    context,
    `const-string v0 Bad | invoke-static v0 ${CLASS}->forName(${STRING})${CLASS} | ${PRINT_RESULT}`,
    tinyClass("LBad;", { methods: [tinyMethod("static LBad;->unused()V", 1, "throw v0")] }),
  );
  assert.match(stderr, /VerifyError: Verifier rejected class Bad: void Bad\.unused\(\)/);
});

test("compiled code sees a final static that its class writes again", async (context) => {
  const fields = [
    {
      id: fieldId("LLib;->step:I"),
      accessFlags: Access.Static | Access.Final,
      annotations: [],
      initialValue: undefined,
    },
  ];
  const count = tinyMethod(
    "static LLib;->count()I",
    4,
    `const v0 0 | const v1 400000 | const v3 100
     :head | sget v2 LLib;->step:I | add-int v0 v0 v2 | add-int/lit8 v1 v1 -1 | if-ne v1 v3 :test
     sput v3 LLib;->step:I
     :test | if-nez v1 :head | return v0`,
  );
  const { stdout } = await run(
    context,
    `invoke-static LLib;->count()I | invoke-static LLib;->count()I | move-result v0
     invoke-static v0 ${STRING}->valueOf(I)${STRING} | ${PRINT_RESULT}`,
    tinyClass("LLib;", { fields, methods: [count] }),
  );
  assert.equal(stdout, "40000000\n");
});
