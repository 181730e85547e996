// The verifier's verdicts, as a running program meets them.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import type { Outcome } from "../../scripts/support/process.ts";
import { Access } from "../../src/formats/dex/access-flags.ts";
import { scratchDirectory } from "../cli/scratch.ts";
import { dexBytes, fieldId, tinyClass, tinyMethod } from "../formats/dex/tiny-dex.ts";
import { runDexheap } from "../support/vms.ts";

const VIA = "LMain;->via:LGone;";

/** The arguments are in v1. */
function runMain(context: TestContext, source: string): Promise<Outcome> {
  const path = join(scratchDirectory(context, {}), "main.dex");
  const methods = [tinyMethod("static LMain;->main([Ljava/lang/String;)V", 2, source)];
  const fields = [{ id: fieldId(VIA), accessFlags: Access.Static, annotations: [], initialValue: undefined }];
  writeFileSync(path, dexBytes(tinyClass("LMain;", { sourceFile: "Main.java", fields, methods })));
  return runDexheap({ classPath: [path], mainClass: "Main" });
}

test("a number used as an array is a VerifyError", async (context) => {
  const { stderr } = await runMain(context, "const v0 4096 | array-length v0 v0 | return-void");
  assert.match(stderr, /VerifyError: Verifier rejected class Main: .*\[0x2\] register v0 holds a 32-bit number/);
});

test("null passes through a missing type, and an object does not", async (context) => {
  const { stderr } = await runMain(
    context,
    `sget-object v0 ${VIA}
     invoke-static v0 Ljava/lang/Boolean;->parseBoolean(Ljava/lang/String;)Z
     sput-object v1 ${VIA}
     return-void`,
  );
  assert.match(stderr, /NoClassDefFoundError: Failed resolution of: LGone;\s+at Main\.main\(Main\.java:3\)/);
});
