// What javac never emits: handle constants, and call sites with a program's own bootstrap methods.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { withScratchDirectory, writeAtomically } from "../../scripts/support/files.ts";
import { convertClasses } from "../../src/dexer/convert.ts";
import { CodeBuilder, newClass, newMethod } from "../../src/formats/classfile/code-builder.ts";
import { Op } from "../../src/formats/classfile/jvm-opcodes.ts";
import { type Constant, type MethodHandleRef, ReferenceKind } from "../../src/formats/classfile/model.ts";
import { Access } from "../../src/formats/dex/access-flags.ts";
import { METHOD_HANDLE_CLASS, METHOD_TYPE, OBJECT, OBJECTS, STRING } from "../../src/linker/dynamic/generated-class.ts";
import { compileJava, MODE_NAMES, runDexheap } from "../support/vms.ts";

const DRIVER = `
import java.lang.invoke.*;
import java.util.Arrays;

public class Driver {
    static int links;
    public long weight = 3;
    private static int secret;

    public Driver() {}

    public static Object bootstrap(MethodHandles.Lookup caller, String name, MethodType type, Object... extra) {
        if (name.equals("null")) return null;
        if (name.equals("error")) throw new AssertionError();
        if (name.equals("mistyped")) return new ConstantCallSite(MethodHandles.zero(int.class));
        String text = name.equals("counted") ? "link " + ++links : caller.lookupClass().getName() + Arrays.toString(extra);
        return new ConstantCallSite(MethodHandles.constant(Object.class, text));
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            try {
                System.out.println(Class.forName("Sites").getMethod("site" + i).invoke(null));
            } catch (java.lang.reflect.InvocationTargetException wrapper) {
                Throwable thrown = wrapper.getCause();
                boolean wraps = thrown instanceof BootstrapMethodError;
                System.out.println((wraps ? "bootstrap " : "") + (wraps ? thrown.getCause() : thrown).getClass().getSimpleName());
            }
        }
    }
}`;

const handle = (kind: ReferenceKind, owner: string, name: string, descriptor: string): MethodHandleRef => ({
  kind,
  member: { owner, name, descriptor, ownerIsInterface: kind === ReferenceKind.InvokeInterface },
});

const BOOTSTRAP = handle(
  ReferenceKind.InvokeStatic,
  "Driver",
  "bootstrap",
  `(Ljava/lang/invoke/MethodHandles$Lookup;${STRING}${METHOD_TYPE}${OBJECTS})${OBJECT}`,
);

function site(name: string, ...extra: Constant[]): CodeBuilder {
  return new CodeBuilder().op(Op.Invokedynamic, {
    site: { name, descriptor: `()${OBJECT}`, bootstrap: BOOTSTRAP, arguments: extra },
  });
}

function constant(...parts: Parameters<typeof handle>): CodeBuilder {
  return new CodeBuilder().constant({ kind: "method-handle", value: handle(...parts) });
}

/** Code that pushes an object, and how the driver prints that object or the failure. */
const CASES: readonly [CodeBuilder, string][] = [
  [site("counted"), "link 1"],
  [new CodeBuilder().member(Op.Invokestatic, "Sites", "site0", `()${OBJECT}`), "link 1"],
  [
    site(
      "varargs",
      { kind: "long", value: -1n },
      { kind: "class", value: "[I" },
      { kind: "method-type", value: "(Z)V" },
    ),
    "Sites[-1, class [I, (boolean)void]",
  ],
  [site("null"), "bootstrap ClassCastException"],
  [site("mistyped"), "bootstrap WrongMethodTypeException"],
  [site("error"), "AssertionError"],
  [site("unloadable", { kind: "class", value: "no/Such" }), "NoClassDefFoundError"],
  [constant(ReferenceKind.GetField, "Driver", "weight", "J"), "MethodHandle(Driver)long"],
  [constant(ReferenceKind.PutStatic, "Driver", "links", "I"), "MethodHandle(int)void"],
  [constant(ReferenceKind.NewInvokeSpecial, "Driver", "<init>", "()V"), "MethodHandle()Driver"],
  [constant(ReferenceKind.InvokeInterface, "java/util/List", "size", "()I"), "MethodHandle(List)int"],
  [constant(ReferenceKind.InvokeSpecial, "java/lang/Object", "hashCode", "()I"), "MethodHandle(Sites)int"],
  [
    constant(ReferenceKind.InvokeStatic, "java/lang/String", "valueOf", `(C)${STRING}`)
      .int(65)
      .member(Op.Invokevirtual, METHOD_HANDLE_CLASS, "invoke", `(C)${OBJECT}`),
    "A",
  ],
  [constant(ReferenceKind.GetStatic, "Driver", "secret", "I"), "IllegalAccessError"],
  [constant(ReferenceKind.GetField, "Driver", "weight", "I"), "NoSuchFieldError"],
  [constant(ReferenceKind.InvokeStatic, "Driver", "absent", "()V"), "NoSuchMethodError"],
];

const SITES = newClass(Access.Public, "Sites");
SITES.methods = CASES.map(([code], index) =>
  newMethod(Access.Public | Access.Static, `site${index}`, `()${OBJECT}`, code.return(OBJECT)),
);

for (const mode of MODE_NAMES) {
  test(`${mode}: call sites and handle constants link once, or fail with the error that the JVMS names`, async () => {
    const driver = await compileJava(new Map([["Driver.java", DRIVER]]));

    await withScratchDirectory(async (directory) => {
      const dex = join(directory, "sites.dex");
      writeAtomically(dex, convertClasses([SITES]).dexFiles[0]);
      const args = [String(CASES.length)];
      const { stdout, stderr } = await runDexheap({ classPath: [driver, dex], mainClass: "Driver", args }, mode);
      assert.deepEqual(
        stdout.trimEnd().split("\n"),
        CASES.map(([, printed]) => printed),
        stderr || undefined,
      );
    });
  });
}
