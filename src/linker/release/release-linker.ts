// The linker of a release build. Every class is in the image already, but for arrays, which it makes as usual.
import { UnsupportedError } from "../../formats/errors.ts";
import type { ClassParts, RuntimeClass } from "../../runtime/classes/class.ts";
import type { FrameSize } from "../../runtime/classes/linker.ts";
import type { Loader } from "../../runtime/classes/loader.ts";
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";
import { ClassRecord, NEVER_INLINE_BYTES } from "../../runtime/layout.ts";
import type { MethodTables } from "../../runtime/precompiled/method-tables.ts";
import type { Position } from "../../runtime/tiers.ts";
import { ClassLinker } from "../class-linker.ts";
import { recordLoaded } from "../loader-constraints.ts";
import { keepOf, LeftOutError } from "./left-out.ts";
import type { SavedClass, SavedClassDef } from "./saved-class.ts";
import type { SavedSource } from "./saved-source.ts";

/** In place of `ClassRecord.AllocationBytes`: it sends every allocation to the runtime, which refuses it. */
export const UNINSTANTIATED_BYTES = NEVER_INLINE_BYTES - 8;

export const savedOf = (cls: RuntimeClass): SavedClass | undefined => (cls.def as SavedClassDef | undefined)?.saved;

export function refuseLoading(): never {
  throw new UnsupportedError("loading code in a release build");
}

export class ReleaseLinker extends ClassLinker {
  /** Set once the code has started, which needs a linker. */
  tables!: MethodTables;

  override defineClass(): never {
    return refuseLoading();
  }

  /** A class that the build gave the app is not the library's, so there is no need to ask that first. */
  override findClass(descriptor: string, loader: Loader): RuntimeClass | undefined {
    const isOwn = loader === this.appLoader && !loader.classes.has(descriptor);
    const own = isOwn ? this.table.savedClass(descriptor, loader.id) : undefined;
    return own ? recordLoaded(loader, own) : super.findClass(descriptor, loader);
  }

  override findLoaded(descriptor: string, loader: Loader): RuntimeClass | undefined {
    return super.findLoaded(descriptor, loader) ?? this.table.savedClass(descriptor, loader.id);
  }

  checkInstantiable(cls: RuntimeClass): void {
    if (cls.word(ClassRecord.AllocationBytes) !== UNINSTANTIATED_BYTES) return;
    throw new LeftOutError(`instances of ${cls.name}`, keepOf(cls));
  }

  checkReadable(field: RuntimeField): void {
    if (!savedOf(field.owner)?.dropped?.includes(field.name)) return;
    throw new LeftOutError(`the field ${field}`, keepOf(field.owner, field.name));
  }

  /** The build has stored them. */
  setStaticValues(): void {}

  referencesAt(position: Position): readonly number[] {
    return this.tables.referencesAt(position);
  }

  handlerAt(position: Position, exception: RuntimeClass): number {
    return this.tables.handlerAt(position, exception);
  }

  takesException(position: Position): boolean {
    return this.tables.takesException(position);
  }

  lineAt(position: Position): number {
    return this.tables.lineAt(position);
  }

  describeNullAccess(position: Position): string {
    return this.tables.describeNullAccess(position);
  }

  frameSizeOf(method: RuntimeMethod): FrameSize {
    return this.tables.frameSizeOf(method);
  }

  protected override partsOfSavedDef(descriptor: string, loader: Loader): ClassParts {
    const source = (loader.sources as SavedSource[]).find((each) => each.savedClass(descriptor))!;
    const def = source.savedClass(descriptor) as SavedClassDef;
    const { host, isTrusted, isHidden } = def.saved;
    return {
      ...this.partsOf(def, loader),
      isTrusted,
      isHidden,
      host: host === undefined ? undefined : this.classAt(host),
    };
  }
}
