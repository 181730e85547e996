import assert from "node:assert/strict";
import { test } from "node:test";
import { compileJava, runDexheap } from "../support/vms.ts";

// Java 17's preview of pattern switches calls the same bootstrap methods as Java 21.
const SOURCE = `public class Patterns {
  enum Colour { RED, GREEN { public String toString() { return "green"; } }, BLUE }
  static String any(Object value) {
    return switch (value) {
      case null -> "null";
      case String s && s.isEmpty() -> "empty";
      case CharSequence s -> "text";
      case int[] numbers -> "array";
      default -> "other";
    };
  }
  static String number(Integer value) { return switch (value) { case 1, 2 -> "small"; case Integer n -> "n" + n; }; }
  static String letter(Character value) { return switch (value) { case 'a' -> "first"; case Character c -> "c" + c; }; }
  static String text(String value) { return switch (value) { case "a" -> "first"; case String s -> "s" + s; }; }
  static String colour(Colour value) { return switch (value) { case GREEN -> "go"; case Colour c -> "stop"; }; }
  public static void main(String[] args) {
    System.out.println(String.join(" ", any(null), any(""), any("x"), any(new int[0]), any(1), number(2), number(3),
        letter('a'), letter('b'), text("a"), text("b"), colour(Colour.GREEN), colour(Colour.BLUE)));
  }
}`;

test("a pattern switch takes the first label that matches, and resumes after a failed guard", async () => {
  const jar = await compileJava(new Map([["Patterns.java", SOURCE]]), ["--enable-preview", "-source", "17"]);
  const { stdout, stderr } = await runDexheap({ classPath: [jar], mainClass: "Patterns" });
  assert.equal(stdout + stderr, "null empty text array other small n3 first cb first sb go stop\n");
});
