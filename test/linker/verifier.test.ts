import assert from "node:assert/strict";
import { test } from "node:test";
import { disassembleInstruction } from "../../src/formats/dex/disassemble.ts";
import { OPCODES } from "../../src/formats/dex/opcodes.ts";
import { analyseMethod } from "../../src/linker/flow/method-code.ts";
import type { ClassFacts } from "../../src/linker/verifier/oracle.ts";
import { verifyMethod } from "../../src/linker/verifier/verify-method.ts";
import { OBJECT, readBack, tinyMethod } from "../formats/dex/tiny-dex.ts";

const BREEDS = Array.from({ length: 20 }, (_, i) => `LBreed${i};`);

/** Every class that can be loaded. LGone; is not one of them. */
const CLASSES = new Map<string, ClassFacts>();
function define(descriptor: string, superclass = OBJECT, isInterface = false): void {
  CLASSES.set(descriptor, { descriptor, superclass: CLASSES.get(superclass), isInterface });
}
for (const name of [OBJECT, "Ljava/lang/String;", "Ljava/lang/Throwable;", "LPet;"]) define(name);
for (const name of ["LCat;", "LDog;"]) define(name, "LPet;");
for (const name of BREEDS) define(name, "LDog;");
define("LOops;", "Ljava/lang/Throwable;");
define("LTame;", OBJECT, true);
// Its superclass comes from another loader, and only shares its name with ours.
CLASSES.set("LStray;", { descriptor: "LStray;", superclass: { ...CLASSES.get("LPet;")! }, isInterface: false });

/** The method has four registers of its own, so its first argument is v4. A bare descriptor is a static method's. */
function verify(signature: string, source: string) {
  const output = tinyMethod(signature.startsWith("(") ? `static LCat;->f${signature}` : signature, 0, source);
  output.code!.registers = output.code!.ins + 4;
  const { dex, classDef, method } = readBack(output);
  const loaded: string[] = [];
  const verdict = verifyMethod(classDef, method, {
    lookUp(descriptor) {
      loaded.push(descriptor);
      return CLASSES.get(descriptor);
    },
  });
  return { ...verdict, loaded, dex, method };
}

const eitherArgument = "if-eqz v4 :use | move-object v4 v5 | :use";
const anyBreed = `const v0 0 | :loop | ${BREEDS.map((breed) => `check-cast v0 ${breed} | if-eqz v0 :loop`).join("|")}`;
const anyBreedThen = (use: string) => anyBreed.replace(":loop |", `:loop | ${use} |`).concat("| return-void");
const INIT = "LCat;-><init>()V";

// biome-ignore format: one case a line
const ACCEPTED: [rule: string, signature: string, source: string][] = [
  ["zero is an int, a float and null", "()LPet;", "const v0 0 | neg-int v1 v0 | neg-float v1 v0 | return-object v0"],
  ["a wide constant is a long and a double", "()D", "const-wide v0 1 | neg-long v2 v0 | return-wide v0"],
  ["an int passes for a byte", "(I)B", "sput-boolean v4 LCat;->z:Z | return v4"],
  ["a conflict may be copied", "(LPet;)V", "if-eqz v4 :on | const v4 1 | :on | move-object v0 v4 | return-void"],
  ["siblings merge to their superclass", "(LCat;LDog;)LPet;", `${eitherArgument} | return-object v4`],
  ["arrays merge by element", "([LCat;[LDog;)LPet;", `${eitherArgument} | const v0 0 | aget-object v0 v4 v0 | return-object v0`],
  ["many classes merge to their superclass", "()V", anyBreedThen("iget v1 v0 LDog;->age:I")],
  ["any object passes for an interface", `(${OBJECT})LTame;`, "return-object v4"],
  ["an element of null has whatever type is needed", "()J", "const v0 0 | aget-wide v0 v0 v0 | return-wide v0"],
  ["dead code is not typed", "()V", "return-void | throw v0"],
  ["a handler may ignore its exception", "(I)I", "div-int v0 v4 v4 catch *:on | :on | return v4"],
  ["a filled array is a result", "(LCat;)[LPet;", "filled-new-array v4 [LPet; | move-result-object v0 | return-object v0"],
  ["a constructor finishes every alias", "()LCat;", `new-instance v0 LCat; | move-object v1 v0 | invoke-direct v1 ${INIT} | return-object v0`],
  ["a superclass's constructor finishes an object", "()LCat;", "new-instance v0 LCat; | invoke-direct v0 LPet;-><init>()V | return-object v0"],
  ["own fields may be set before super()", INIT, "const v0 1 | iput v0 v4 LCat;->age:I | invoke-direct v4 LPet;-><init>()V | return-void"],
  [
    "instance-of narrows the register and the one it was copied from",
    "(LPet;)LCat;",
    "move-object v1 v4 | instance-of v0 v1 LCat; | if-eqz v0 :no | return-object v4 | :no | const v0 0 | return-object v0",
  ],
  [
    "invoke-polymorphic is typed by its call site",
    "(Ljava/lang/invoke/MethodHandle;J)F",
    `invoke-polymorphic v4 v5 v6 Ljava/lang/invoke/MethodHandle;->invoke([${OBJECT})${OBJECT} (J)F | move-result v0 | return v0`,
  ],
];
for (const [rule, signature, source] of ACCEPTED) {
  test(`accepted: ${rule}`, () => {
    const { error, guards } = verify(signature, source);
    assert.deepEqual({ error, guards }, { error: undefined, guards: [] });
  });
}

// biome-ignore format: one case a line
const REJECTED: [rule: string, signature: string, source: string, message: RegExp][] = [
  ["a register out of range", "()V", "return-void | const-wide v3 0", /^\[0x1\] register v4 is out of range/],
  ["a register never written", "()I", "return v0", /v0 holds nothing, not an int/],
  ["a number as an object", "()LPet;", "const v0 8 | return-object v0", /32-bit number, not an object/],
  ["an object as a number", "(LPet;)I", "move v0 v4 | return v0", /v4 holds LPet;/],
  ["an int as a float", "(I)F", "return v4", /an int, not a float/],
  ["a long as a double", "(J)D", "return-wide v4", /a long, not a double/],
  ["half a long", "(J)J", "const v5 0 | return-wide v4", /v4 holds half/],
  ["a conflict", "(LPet;)LPet;", "if-eqz v4 :on | const v4 1 | :on | return-object v4", /conflicting values/],
  ["a conflict from a back edge", "(I)V", ":loop | neg-int v0 v4 | const-string v4 a | goto :loop", /conflicting/],
  ["an int compared with an object", "(ILPet;)V", "if-eq v4 v5 :on | :on | return-void", /v5 holds LPet;/],
  ["the wrong return", "(I)V", "return v4", /return is in a method that returns V/],
  ["running off the end", "()V", "nop", /runs past the end/],
  ["running into a table", "([I)V", "fill-array-data v4 4 1", /runs past the end/],
  ["a superclass as its subclass", "(LPet;)I", "iget v0 v4 LCat;->age:I | return v0", /LPet;, not LCat;/],
  ["an interface as a class", "(LTame;)LPet;", "return-object v4", /LTame;, not LPet;/],
  ["a merge as one of its sides", "(LCat;LDog;)LCat;", `${eitherArgument} | return-object v4`, /LCat; or LDog;, not/],
  ["a wide merge as one of its sides", "()V", anyBreedThen("iget v1 v0 LBreed0;->age:I"), /not LBreed0;/],
  ["a namesake from another loader", "(LStray;)LPet;", "return-object v4", /LStray;, not LPet;/],
  ["the wrong field variant", "(LCat;)I", "iget v0 v4 LCat;->pal:LPet; | return v0", /field pal of type LPet;/],
  ["the wrong class in a field", "(LDog;)V", "sput-object v4 LCat;->top:LCat; | return-void", /LDog;, not LCat;/],
  ["the wrong element variant", "([BI)I", "aget v0 v4 v5 | return v0", /\[B, not an array for aget/],
  ["the length of an object", "(LCat;)I", "array-length v0 v4 | return v0", /not an array/],
  ["a merge of unlike arrays", "([I[BI)I", `${eitherArgument} | aget-byte v0 v4 v6 | return v0`, /not an array/],
  ["an int array as an object array", `([I)[${OBJECT}`, "return-object v4", /\[I, not/],
  ["a table of the wrong width", "([B)V", "fill-array-data v4 4 1 | return-void", /4-byte numbers/],
  ["numbers filled into an object array", "([LCat;)V", "fill-array-data v4 4 8 | return-void", /4-byte numbers/],
  ["the wrong class in a filled array", "(LDog;)V", "filled-new-array v4 [LCat; | return-void", /LDog;, not LCat;/],
  ["too few arguments", "(I)V", "invoke-static v4 LCat;->g(J)V | return-void", /1 registers instead of 2/],
  ["a split wide argument", "(JI)V", "invoke-static v4 v6 LCat;->g(J)V | return-void", /not a pair/],
  ["the wrong receiver", "(LDog;)V", "invoke-virtual v4 LCat;->g()V | return-void", /LDog;, not LCat;/],
  ["invoke-super on a sibling", "(LDog;)V", "invoke-super v4 LPet;->g()V | return-void", /LDog;, not LCat;/],
  ["calling an initialiser", "()V", "invoke-static LCat;-><clinit>()V | return-void", /cannot call <clinit>/],
  ["the wrong result", "()V", "invoke-static LCat;->g()I | move-result-object v0 | return-void", /such a result/],
  ["a branch to move-result", "(I)I", "if-eqz v4 :on | invoke-static LCat;->g()I | :on | move-result v0 | return v0", /such a result/],
  ["falling into move-exception", "(I)V", "div-int v0 v4 v4 catch *:on | :on | move-exception v0 | throw v0", /falls through/],
  ["throwing a pet", "(LPet;)V", "throw v4", /not Ljava\/lang\/Throwable;/],
  ["catching a pet", "(LOops;)V", "throw v4 catch LPet;:on | :on | move-exception v0 | return-void", /LPet; cannot be caught/],
  ["a cast seen by its own handler", "(LPet;)LCat;", "check-cast v4 LCat; catch *:on | :on | return-object v4", /not LCat;/],
  ["narrowing on the false edge", "(LPet;)LCat;", "instance-of v0 v4 LCat; | if-nez v0 :yes | return-object v4 | :yes | return-object v4", /^\[0x4\]/],
  ["an unconstructed object", "()LCat;", "new-instance v0 LCat; | return-object v0", /an unconstructed LCat;/],
  ["constructing twice", "(LCat;)V", `invoke-direct v4 ${INIT} | return-void`, /not an unconstructed object/],
  ["a sibling's constructor", "()V", `new-instance v0 LDog; | invoke-direct v0 ${INIT} | return-void`, /not LCat;/],
  ["a string without its constructor", "()V", `new-instance v0 Ljava/lang/String; | invoke-direct v0 ${OBJECT}-><init>()V | return-void`, /not a new/],
  ["skipping super()", INIT, "if-eqz v4 :on | invoke-direct v4 LPet;-><init>()V | :on | return-void", /without calling/],
];
for (const [rule, signature, source, message] of REJECTED) {
  test(`rejected: ${rule}`, () => assert.match(verify(signature, source).error ?? "accepted", message));
}

test("no class is loaded where names alone prove the types", () => {
  const source = `instance-of v0 v4 LTame; | iget v0 v4 LCat;->age:I | ${eitherArgument} | return-object v4`;
  const { error, loaded } = verify(`(LCat;LDog;)${OBJECT}`, source);
  assert.deepEqual({ error, loaded }, { error: undefined, loaded: [] });
});

test("a missing class cannot carry an object to a field of another class", () => {
  const { error, guards, dex, method } = verify(
    "(LDog;)I",
    `sput-object v4 LCat;->via:LGone;
     :again | sget-object v0 LCat;->via:LGone;
     iget v0 v0 LCat;->age:I catch *:again
     return v0`,
  );
  assert.equal(error, undefined);
  const { instructions } = analyseMethod(dex, method, guards);
  const steps = instructions.map((step) =>
    disassembleInstruction(dex, instructions, step).replace(/, \w{4}$/, `, #${step.target}`),
  );
  assert.deepEqual(steps, [
    "if-eqz v4, #2",
    "check-cast v4, LGone;",
    "sput-object v4, LCat;->via:LGone;",
    "sget-object v0, LCat;->via:LGone;",
    "if-eqz v0, #6",
    "check-cast v0, LCat;",
    "iget v0, v0, LCat;->age:I",
    "return v0",
  ]);
  assert.deepEqual(instructions[5].handlers, [{ typeIndex: -1, target: 3 }]);
});

test("a method past the size limit is rejected", () => {
  const units = [...new Array<number>(5000).fill(OPCODES.nop.code), OPCODES["return-void"].code];
  const { classDef, method } = readBack(tinyMethod("static LCat;->f()V", 65535, units));
  assert.match(verifyMethod(classDef, method, { lookUp: () => undefined }).error ?? "accepted", /too large/);
});
