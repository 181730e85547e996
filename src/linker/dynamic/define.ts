// Turns generated class files into classes of a running VM.
import { convertClasses } from "../../dexer/convert.ts";
import { classNameOf, descriptorOf } from "../../formats/classfile/descriptors.ts";
import type { ClassFile } from "../../formats/classfile/model.ts";
import { type ClassDef, DexFile } from "../../formats/dex/dex-file.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { Vm } from "../../runtime/vm.ts";
import { ENTRY, entryShapeClass, entryShapeName } from "./entries.ts";

export function convertGenerated(cls: ClassFile): ClassDef {
  const [bytes] = convertClasses([cls]).dexFiles;
  return new DexFile(cls.name, bytes, { trusted: true }).findClass(descriptorOf(cls.name))!;
}

export function defineBeside(vm: Vm, host: RuntimeClass, cls: ClassFile, options: { trusted: boolean }): RuntimeClass {
  // The image keeps class records, but no dex file that was not shipped.
  if (vm.options.isBuildingImage) throw new Error(`The boot image cannot hold the generated class ${cls.name}.`);
  return vm.linker.defineGenerated([convertGenerated(cls)], host, options)[0];
}

/** A class name in the package of `host` that its loader has not used. */
export function freshName(host: RuntimeClass, role: string): string {
  const { classes } = host.loader;
  for (let number = classes.size; ; number++) {
    const name = `${classNameOf(host.descriptor)}$$${role}$${number}`;
    if (!classes.has(descriptorOf(name))) return name;
  }
}

/** Must come before any class that names the shape. */
export function ensureEntryShape(vm: Vm, descriptor: string): void {
  if (vm.linker.bootLoader.classes.has(descriptorOf(entryShapeName(descriptor)))) return;
  defineBeside(vm, vm.linker.bootClass(ENTRY), entryShapeClass(descriptor), { trusted: true });
}
