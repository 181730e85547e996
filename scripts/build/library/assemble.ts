// Puts the JDK's classes and the overlay together into the classes that are converted.
import { Op } from "../../../src/formats/classfile/jvm-opcodes.ts";
import type { ClassFile } from "../../../src/formats/classfile/model.ts";
import { readClassFile } from "../../../src/formats/classfile/reader.ts";
import type { Classes } from "./hierarchy.ts";
import { ANNOTATION_PACKAGE, applyOverlay, targetOf } from "./patches.ts";
import { handlesStringBytes, rewriteStringClass } from "./strings.ts";

export interface Assembly {
  classes: Classes;
  /** The classes that are not exactly as the JDK has them. */
  changed: Set<string>;
  problems: string[];
}

type ClassBytes = ReadonlyMap<string, Uint8Array>;

export function assemble(jdk: ClassBytes, overlayBytes: ClassBytes, isDropped: (name: string) => boolean): Assembly {
  const classes: Classes = new Map();
  for (const [name, bytes] of jdk) {
    const isReplaced = overlayBytes.has(name) || overlayBytes.has(name.split("$")[0]);
    if (!isReplaced && !isDropped(name)) classes.set(name, readClassFile(name, bytes));
  }

  const overlay = [...overlayBytes]
    .filter(([name]) => !name.startsWith(ANNOTATION_PACKAGE))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, bytes]) => readClassFile(name, bytes));
  overlay.forEach(removeUncheckedCasts);
  const problems: string[] = [];
  applyOverlay(classes, overlay, (problem) => problems.push(problem));

  const stringClasses = [...classes.values()].filter(({ name }) => handlesStringBytes(name));
  stringClasses.forEach(rewriteStringClass);

  const changed = new Set([...overlay, ...stringClasses].map((cls) => targetOf(cls) ?? cls.name));
  for (const name of changed) changed.add(classes.get(name)?.nestHost ?? name);
  return { classes, changed, problems };
}

/** javac checks the result of a generic method, which is what `Raw.cast` exists to avoid. */
function removeUncheckedCasts(cls: ClassFile): void {
  for (const { code } of cls.methods) {
    if (code === undefined) continue;
    code.instructions = code.instructions.filter(({ op }, index, all) => {
      const producer = all[index - 1]?.member;
      return !(op === Op.Checkcast && producer?.owner === "dexheap/vm/Raw" && producer.name === "cast");
    });
  }
}
