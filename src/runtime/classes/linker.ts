import type { ClassDef } from "../../formats/dex/dex-file.ts";
import type { Address, Ref } from "../../heap/views.ts";
import type { Position } from "../tiers.ts";
import type { RuntimeClass } from "./class.ts";
import type { Loader } from "./loader.ts";
import type { RuntimeField, RuntimeMethod } from "./members.ts";

export interface FrameSize {
  readonly registers: number;
  readonly outs: number;
}

export const enum Line {
  Unknown = -1,
  Native = -2,
}

/**
 * How the runtime and natives reach classes. Whatever takes a loader may have to run the guest's `loadClass`,
 * and then throws RETRY_LATER. Nothing here collects garbage.
 */
export interface Linker {
  /** By id. */
  readonly loaders: readonly Loader[];
  readonly bootLoader: Loader;
  /** Holds the class path. The guest's system loader attaches itself before any of its classes load. */
  readonly appLoader: Loader;
  /** Where a Class object keeps the address of its record. */
  readonly mirrorRecordOffset: number;

  classAt(record: Address): RuntimeClass;
  methodAt(record: Address): RuntimeMethod;
  /** Every class that is loaded. Slow: it makes the views of the whole boot image. */
  allClasses(): RuntimeClass[];
  /** A class that the library must have, or a primitive, or an array of either. */
  bootClass(descriptor: string): RuntimeClass;
  /** Throws NoClassDefFoundError if there is none, or ends the run if Android has the class and we lack it. */
  loadClass(descriptor: string, loader: Loader): RuntimeClass;
  /** As `loadClass`, but answers undefined if there is none. Other linkage errors are thrown. */
  findClass(descriptor: string, loader: Loader): RuntimeClass | undefined;
  /** The class that the loader, or one that it is known to defer to, has already loaded. */
  findLoaded(descriptor: string, loader: Loader): RuntimeClass | undefined;
  /** Looks only in the loader's own sources, as a guest `findClass` does. */
  findInSources(descriptor: string, loader: Loader): RuntimeClass | undefined;
  arrayOf(component: RuntimeClass): RuntimeClass;
  defineClass(def: ClassDef, loader: Loader): RuntimeClass;
  /** Defines classes in the loader of `host`, with its access rights. Trusted ones are also hidden from traces. */
  defineGenerated(defs: readonly ClassDef[], host: RuntimeClass, options: { trusted: boolean }): RuntimeClass[];

  createLoader(parent: Loader, isStandard: boolean): Loader;
  /** Ties a loader to its ClassLoader object, whose `vmLoader` field it sets. */
  attach(loader: Loader, object: Ref): void;
  /** The boot loader for null. A ClassLoader that nothing has attached gets a loader that is not standard. */
  loaderOf(object: Ref): Loader;

  /** In a release build: ends the run unless the build has the code for instances of the class. */
  checkInstantiable?(cls: RuntimeClass): void;
  /** In a release build: ends the run if the image has dropped what the field held. */
  checkReadable?(field: RuntimeField): void;
  /** Stores the constants that the dex file gives for static fields. */
  setStaticValues(cls: RuntimeClass): void;
  /** The method that a virtual or interface call of `method` runs on an instance of `receiver`. */
  selectMethod(receiver: RuntimeClass, method: RuntimeMethod): RuntimeMethod;
  /** The root map: the registers that hold references before an instruction runs. */
  referencesAt(position: Position): readonly number[];
  /** The index of the instruction that catches an exception of this class, or -1. */
  handlerAt(position: Position, exception: RuntimeClass): number;
  /** Whether the instruction moves the caught exception to a register. */
  takesException(position: Position): boolean;
  /** The source line, or a `Line`. */
  lineAt(position: Position): number;
  /** ART's message for a null reference at this instruction. */
  describeNullAccess(position: Position): string;
  /** The method's registers, and the most that it passes in one call. */
  frameSizeOf(method: RuntimeMethod): FrameSize;
}
