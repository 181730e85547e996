import type { ClassDef } from "../formats/dex/dex-file.ts";
import { UnsupportedError } from "../formats/errors.ts";
import { MAX_SUPERTYPE_LEVELS } from "../formats/limits.ts";
import { type Address, NULL, type Ref } from "../heap/views.ts";
import type { ClassParts, RuntimeClass } from "../runtime/classes/class.ts";
import type { FrameSize, Linker } from "../runtime/classes/linker.ts";
import { type ClassSource, Loader } from "../runtime/classes/loader.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import { binaryNameOf } from "../runtime/classes/names.ts";
import { GuestError } from "../runtime/guest-error.ts";
import { ClassRecord, Global } from "../runtime/layout.ts";
import { STRING_DESCRIPTOR } from "../runtime/strings.ts";
import type { Position } from "../runtime/tiers.ts";
import type { Vm } from "../runtime/vm.ts";
import { checkSupertypes } from "./access.ts";
import { writeClassRecord } from "./class-records.ts";
import { ClassTable, type SavedClasses } from "./class-table.ts";
import { askGuestLoader } from "./guest-loaders.ts";
import { checkMayDefine, checkSameTypes, recordLoaded } from "./loader-constraints.ts";
import { Mirrors } from "./mirrors.ts";
import { missingClass, refuseTestTool } from "./platform.ts";
import { planVtable, selectMethod } from "./vtables.ts";

const OBJECT = "Ljava/lang/Object;";
const ARRAY_INTERFACES = ["Ljava/lang/Cloneable;", "Ljava/io/Serializable;"];

/** Finds classes through their loaders and makes runtime classes of them, each when it is first needed. */
export abstract class ClassLinker implements Linker {
  readonly bootLoader = new Loader(0, undefined, true);
  readonly appLoader = new Loader(1, this.bootLoader, true);
  readonly loaders = [this.bootLoader, this.appLoader];
  readonly table: ClassTable;
  private readonly mirrors: Mirrors;
  private readonly beingDefined = new Set<ClassDef>();

  constructor(
    protected readonly vm: Vm,
    library: ClassSource,
    classPath: readonly ClassSource[],
    saved: SavedClasses,
  ) {
    this.bootLoader.sources.push(library);
    this.appLoader.sources.push(...classPath);
    this.table = new ClassTable(vm, saved, (descriptor, loaderId) => this.partsOfSaved(descriptor, loaderId));
    this.mirrors = new Mirrors(vm);
    this.mirrors.begin(this.bootClass("Ljava/lang/Class;"));
    vm.views.i32[Global.StringClass >> 2] = this.bootClass(STRING_DESCRIPTOR).record;
  }

  get mirrorRecordOffset(): number {
    return this.mirrors.recordOffset;
  }

  classAt(record: Address): RuntimeClass {
    return this.table.classAt(record);
  }

  methodAt(record: Address): RuntimeMethod {
    return this.table.methodAt(record);
  }

  allClasses(): RuntimeClass[] {
    return this.table.all();
  }

  bootClass(descriptor: string): RuntimeClass {
    return this.loadClass(descriptor, this.bootLoader);
  }

  loadClass(descriptor: string, loader: Loader): RuntimeClass {
    const cls = this.findClass(descriptor, loader);
    if (!cls) throw missingClass(descriptor, loader.isBoot);
    return cls;
  }

  findClass(descriptor: string, loader: Loader): RuntimeClass | undefined {
    const known = loader.classes.get(descriptor);
    if (known) return known;
    const found = this.search(descriptor, loader);
    return found && recordLoaded(loader, found);
  }

  findLoaded(descriptor: string, loader: Loader): RuntimeClass | undefined {
    const known = loader.classes.get(descriptor);
    if (known || loader.isBoot) return known ?? this.table.savedClass(descriptor, loader.id);
    return loader.isStandard ? this.findLoaded(descriptor, loader.parent!) : undefined;
  }

  findInSources(descriptor: string, loader: Loader): RuntimeClass | undefined {
    const known = loader.classes.get(descriptor) ?? this.table.savedClass(descriptor, loader.id);
    if (known) return known;
    for (const source of loader.sources) {
      const def = source.findClass(descriptor);
      if (def) return this.defineClass(def, loader);
    }
    return undefined;
  }

  arrayOf(component: RuntimeClass): RuntimeClass {
    const record = component.word(ClassRecord.ArrayClass);
    return record === 0 ? this.create(this.partsOfArray(component)) : this.classAt(record);
  }

  defineClass(def: ClassDef, loader: Loader): RuntimeClass {
    return this.define(def, loader, loader.isBoot);
  }

  defineGenerated(defs: readonly ClassDef[], host: RuntimeClass, { trusted }: { trusted: boolean }): RuntimeClass[] {
    return defs.map((def) => {
      const cls = this.define(def, host.loader, true);
      cls.host = host.host ?? host;
      cls.isTrusted ||= trusted;
      cls.isHidden ||= trusted;
      return cls;
    });
  }

  createLoader(parent: Loader, isStandard: boolean): Loader {
    const loader = new Loader(this.loaders.length, parent, isStandard);
    this.loaders.push(loader);
    return loader;
  }

  attach(loader: Loader, object: Ref): void {
    const { roots, heap, views } = this.vm;
    loader.slot = roots.allocate(4);
    heap.storeRef(loader.slot, object);
    views.i32[this.loaderFieldOf(object) >> 2] = loader.id;
  }

  loaderOf(object: Ref): Loader {
    if (object === NULL) return this.bootLoader;
    const id = this.vm.views.i32[this.loaderFieldOf(object) >> 2];
    const loader = id === 0 ? this.createLoader(this.bootLoader, false) : this.loaders[id];
    if (loader.slot === 0) this.attach(loader, object);
    return loader;
  }

  selectMethod(receiver: RuntimeClass, method: RuntimeMethod): RuntimeMethod {
    return selectMethod(this, receiver, method);
  }

  abstract setStaticValues(cls: RuntimeClass): void;
  abstract referencesAt(position: Position): readonly number[];
  abstract handlerAt(position: Position, exception: RuntimeClass): number;
  abstract takesException(position: Position): boolean;
  abstract lineAt(position: Position): number;
  abstract describeNullAccess(position: Position): string;
  abstract frameSizeOf(method: RuntimeMethod): FrameSize;

  protected partsOfSavedDef(descriptor: string, loader: Loader): ClassParts {
    return this.partsOf(loader.sources[0].findClass(descriptor)!, loader);
  }

  private loaderFieldOf(object: Ref): Address {
    return object + this.bootClass("Ljava/lang/ClassLoader;").field("vmLoader").offset;
  }

  private search(descriptor: string, loader: Loader): RuntimeClass | undefined {
    if (descriptor[0] === "[") {
      const component = descriptor === "[V" ? undefined : this.findClass(descriptor.slice(1), loader);
      return component && this.arrayOf(component);
    }
    if (descriptor.length === 1) {
      return this.findLoaded(descriptor, this.bootLoader) ?? this.create(this.partsOfSaved(descriptor));
    }
    // Only the boot loader may define these, so there is no need to ask another.
    if (!loader.isBoot && (descriptor.startsWith("Ljava/") || descriptor.startsWith("Ldexheap/"))) {
      const platformClass = this.findClass(descriptor, this.bootLoader);
      if (platformClass) return platformClass;
    }
    if (!loader.isBoot) refuseTestTool(descriptor);
    if (!loader.isStandard) return askGuestLoader(this.vm, loader, descriptor);
    return (loader.parent && this.findClass(descriptor, loader.parent)) ?? this.findInSources(descriptor, loader);
  }

  private define(def: ClassDef, loader: Loader, isOurs: boolean): RuntimeClass {
    const name = binaryNameOf(def.descriptor);
    if (this.beingDefined.has(def)) throw new GuestError("java.lang.ClassCircularityError", name);
    if (this.beingDefined.size > MAX_SUPERTYPE_LEVELS) {
      throw new UnsupportedError(`more than ${MAX_SUPERTYPE_LEVELS} levels of supertypes, as above ${name}`);
    }
    if (loader.classes.has(def.descriptor)) throw new GuestError("java.lang.LinkageError", `Duplicate class ${name}`);
    // Instructions such as const-string give the library's classes, whatever a loader means by their names.
    if (!isOurs && def.descriptor.startsWith("Ljava/") && this.findClass(def.descriptor, this.bootLoader)) {
      throw new GuestError("java.lang.SecurityException", `Only the boot class loader may define ${name}`);
    }
    this.beingDefined.add(def);
    try {
      const parts = this.partsOf(def, loader);
      if (!isOurs) checkSupertypes(parts);
      return this.create(parts);
    } finally {
      this.beingDefined.delete(def);
    }
  }

  private create(parts: ClassParts): RuntimeClass {
    const plan = planVtable(this, parts);
    for (const { proto, owner } of plan.entries.flatMap((entry) => entry.overridden)) {
      checkSameTypes(this, [proto.returnType, ...proto.parameters], parts.loader, owner.loader);
    }
    checkMayDefine(parts.loader, parts.descriptor);
    const [cls, overridden] = writeClassRecord(this.vm, parts, plan);
    this.table.add(cls);
    this.mirrors.create(cls);
    recordLoaded(parts.loader, cls);
    this.vm.jit?.classLoaded(cls, overridden);
    this.vm.debugger?.classLoaded(cls);
    return cls;
  }

  protected partsOf(def: ClassDef, loader: Loader): ClassParts {
    const superclass = def.superclass === undefined ? undefined : this.loadClass(def.superclass, loader);
    const interfaces = def.interfaces.map((descriptor) => this.loadClass(descriptor, loader));
    return { descriptor: def.descriptor, loader, def, superclass, interfaces };
  }

  private partsOfArray(component: RuntimeClass): ClassParts {
    const interfaces = ARRAY_INTERFACES.map((descriptor) => this.bootClass(descriptor));
    const { loader, descriptor } = component;
    return { descriptor: `[${descriptor}`, loader, superclass: this.bootClass(OBJECT), component, interfaces };
  }

  private partsOfSaved(descriptor: string, loaderId = 0): ClassParts {
    const loader = this.loaders[loaderId];
    if (descriptor[0] === "[") return this.partsOfArray(this.loadClass(descriptor.slice(1), loader));
    if (descriptor.length === 1) return { descriptor, loader, interfaces: [] };
    return this.partsOfSavedDef(descriptor, loader);
  }
}
