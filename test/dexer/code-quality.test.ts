import assert from "node:assert/strict";
import { test } from "node:test";
import { readClassFile } from "../../src/formats/classfile/reader.ts";
import { compile, dexOf, opcodesOf } from "./converted.ts";

const CASES: readonly [rule: string, method: string, opcodes: string][] = [
  [
    "a result goes straight to its variable",
    "static int m(int a, int b) { a = a * b; b = 5 - a; return b; }",
    "mul-int/2addr rsub-int/lit8 return",
  ],
  [
    "constants become literals",
    "static int m(int a) { return ~((a - 3) * 1000 >> 2); }",
    "add-int/lit8 mul-int/lit16 shr-int/lit8 not-int return",
  ],
  [
    "a comparison with zero needs no constant",
    "static boolean m(int a) { return 0 < a; }",
    "if-lez const/4 return const/4 return",
  ],
  [
    "both arms of a conditional write the variable",
    "static int m(int a) { int b = a > 0 ? a + 1 : 9; return b; }",
    "if-lez add-int/lit8 goto const/16 return",
  ],
  [
    "a new object is made in its variable",
    "static Object m() { Object o = new Object(); return o; }",
    "new-instance invoke-direct return-object",
  ],
  ["an unused result is not fetched", "static void m(Object o) { o.hashCode(); }", "invoke-virtual return-void"],
  [
    "an Object parameter is cast in place",
    "static String m(Object o) { return (String) o; }",
    "check-cast return-object",
  ],
  [
    "any other variable keeps its type through a cast",
    "static Runnable m(Number n) { return (Runnable) n; }",
    "move-object check-cast return-object",
  ],
  [
    "boolean and byte arrays are told apart",
    "static void m(boolean[][] z, byte[] b) { z[0][1] = z[1][0]; b[0] = b[1]; }",
    "const/4 aget-object const/4 aget-object const/4 aget-boolean const/4 aput-boolean const/4 aget-byte const/4 aput-byte return-void",
  ],
  [
    "an array literal is one table",
    "static long[] m() { return new long[] {1, 2, 3}; }",
    "const/4 new-array fill-array-data return-object",
  ],
  [
    "dense and sparse switches get their own tables",
    "static void m(int a) { switch (a) { case 1: case 3: return; } switch (a) { case 1: case 900: a++; } }",
    "packed-switch goto return-void sparse-switch goto add-int/lit8 return-void",
  ],
  [
    "a synchronized method unlocks on both ways out",
    "synchronized void m() { notify(); }",
    "monitor-enter invoke-virtual monitor-exit return-void move-exception monitor-exit throw",
  ],
  [
    "a call's dead result is cleared before the next call",
    "static void m(java.util.List<Object> l) { l.add(l.get(0)); l.clear(); }",
    "const/4 invoke-interface move-result-object invoke-interface const/4 invoke-interface return-void",
  ],
  [
    "a temporary that is overwritten anyway is not cleared",
    "static void m(java.util.List<Object> l) { l.add(l.get(0)); l.remove(1); }",
    "const/4 invoke-interface move-result-object invoke-interface const/4 invoke-interface return-void",
  ],
  [
    "a VarHandle access is polymorphic",
    "static int m(java.lang.invoke.VarHandle h) { return (int) h.getAcquire(); }",
    "invoke-polymorphic move-result return",
  ],
  [
    "concatenation uses one builder and no moves",
    'static String m(int a) { return "a" + a; }',
    "new-instance invoke-direct const-string invoke-virtual invoke-virtual invoke-virtual move-result-object return-object",
  ],
];

const methods = CASES.map(([, method], index) => method.replace(" m(", ` m${index}(`));
const dex = dexOf([readClassFile("T.class", (await compile(`class T { ${methods.join("\n")} }`))["T.class"])]);

CASES.forEach(([rule, , opcodes], index) => {
  test(rule, () => assert.equal(opcodesOf(dex, `m${index}`).join(" "), opcodes));
});
