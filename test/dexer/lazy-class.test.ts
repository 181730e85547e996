import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { convertClasses } from "../../src/dexer/convert.ts";
import { LazyClass } from "../../src/dexer/lazy-class.ts";
import { readClassFile } from "../../src/formats/classfile/reader.ts";
import { type ClassDef, DexFile } from "../../src/formats/dex/dex-file.ts";
import { disassembleClass } from "../../src/formats/dex/disassemble.ts";
import { ANNOTATIONS_HANDLE } from "../../src/formats/dex/growing-dex.ts";
import { compile } from "./converted.ts";

const files = await compile(`import java.lang.annotation.*;
import java.util.function.*;
@T.Zeta(b = 1, a = "x") @T.Alpha abstract class T implements Runnable, Cloneable {
  @Retention(RetentionPolicy.RUNTIME) @interface Zeta { int b(); String a(); }
  @Retention(RetentionPolicy.RUNTIME) @interface Alpha {}
  static final long BIG = -1L << 40; static final String TEXT = "text"; byte z; @Alpha Object a; long m;
  Supplier<String> zebra(int n) { return () -> "n" + n; }
  abstract void bodiless();
  int over(String s, int i) { try { return s.length() / i; } catch (ArithmeticException e) { return -1; } }
  int over(String s) { return new int[] {1, 2, 3, 4}[s.length()]; }
  long over(@Alpha double d) { return (long) d + m; }
  synchronized IntSupplier apple() { Runnable inner = this::bodiless; inner.run(); return () -> z; }
  private static Function<Object, String> mango() { return Object::toString; }
}`);
const read = () => readClassFile("T.class", files["T.class"]);
const whole = new DexFile("whole", convertClasses([read()]).dexFiles[0]);
const handles = new LazyClass("T", read).dex.classDef(0).methods.flatMap(({ codeOffset }) => codeOffset || []);

const parts = fc.shuffledSubarray([...handles, ANNOTATIONS_HANDLE]);
const ask = ({ dex }: LazyClass, part: number) =>
  part === ANNOTATIONS_HANDLE ? dex.classDef(0).annotations() : dex.code(part);
const annotationsOf = (def: ClassDef) => [
  def.annotations(),
  def.instanceFields.map((field) => def.fieldAnnotations(field)),
  def.methods.map((method) => [def.methodAnnotations(method), def.parameterAnnotations(method)]),
];

test("whichever parts come first, and in whichever run, the class is what converting it whole gives", () => {
  fc.assert(
    fc.property(parts, parts, (earlier, later) => {
      const first = new LazyClass("T", read);
      for (const part of earlier) ask(first, part);
      const second = new LazyClass("T", read, structuredClone(first.contents));
      for (const part of later) ask(second, part);

      const [ours, theirs] = [second.dex.classDef(0), whole.findClass("LT;")!];
      assert.equal(disassembleClass(ours), disassembleClass(theirs));
      assert.deepEqual(annotationsOf(ours), annotationsOf(theirs));
      for (const number of [3, 1, 4, 2]) {
        const lambda = new LazyClass("lambda", () => second.generated(number)!).dex.classDef(0);
        assert.equal(disassembleClass(lambda), disassembleClass(whole.findClass(`LT$$Lambda$${number};`)!));
      }
      assert.equal(second.generated(5), undefined);
    }),
    { seed: 1, numRuns: 25 },
  );
});

test("a class that an earlier run stored is not read until a new method is needed", () => {
  const first = new LazyClass("T", read);
  first.dex.code(handles[0]);
  let reads = 0;
  const counted = () => {
    reads++;
    return read();
  };
  const { dex } = new LazyClass("T", counted, structuredClone(first.contents));
  dex.code(handles[0]);
  assert.equal(reads, 0);
  dex.code(handles[1]);
  assert.equal(reads, 1);
});
