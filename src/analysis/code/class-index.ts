// An app's classes as its files declare them. Nothing is loaded, so a missing superclass hides nothing else.
import type { ClassDef } from "../../formats/dex/dex-file.ts";
import { decodeCode, type Instruction, MalformedCodeError } from "../../formats/dex/instructions.ts";
import type { FieldDef, FieldId, MethodDef, MethodId } from "../../formats/dex/records.ts";
import type { ClassSource } from "../../runtime/classes/loader.ts";

export interface AppSource extends ClassSource {
  classes(): ClassDef[];
}

export interface Member<Def> {
  readonly owner: ClassDef;
  readonly def: Def;
}

export interface Ancestry {
  /** The class, its superclasses, then their interfaces. */
  readonly defs: readonly ClassDef[];
  /** The descriptors among those that no file defines. */
  readonly missing: readonly string[];
}

export class ClassIndex {
  private readonly found = new Map<string, ClassDef | undefined>();
  private readonly ancestries = new Map<string, Ancestry>();
  private readonly libraryDefs = new Set<ClassDef>();
  private knownClasses: ClassDef[] | undefined;

  constructor(
    private readonly library: ClassSource,
    readonly classPath: readonly AppSource[],
  ) {}

  /** Those that are in effect: a class that the library or an earlier file also defines is left out. */
  get appClasses(): readonly ClassDef[] {
    if (!this.knownClasses) {
      const first = new Map<string, ClassDef>();
      for (const def of this.classPath.flatMap((source) => source.classes())) {
        if (!first.has(def.descriptor) && !this.library.findClass(def.descriptor)) first.set(def.descriptor, def);
      }
      for (const [descriptor, def] of first) this.found.set(descriptor, def);
      this.knownClasses = [...first.values()];
    }
    return this.knownClasses;
  }

  find(descriptor: string): ClassDef | undefined {
    if (this.found.has(descriptor)) return this.found.get(descriptor);
    let def = this.library.findClass(descriptor);
    if (def) this.libraryDefs.add(def);
    for (const source of this.classPath) def ??= source.findClass(descriptor);
    this.found.set(descriptor, def);
    return def;
  }

  isLibrary(def: ClassDef): boolean {
    return this.libraryDefs.has(def);
  }

  ancestryOf(descriptor: string): Ancestry {
    let ancestry = this.ancestries.get(descriptor);
    if (!ancestry) {
      const types = new Set([descriptor[0] === "[" ? "Ljava/lang/Object;" : descriptor]);
      // A Set's iterator also visits what is added on the way, and a circular hierarchy adds nothing twice.
      for (const type of types) types.add(this.find(type)?.superclass ?? type);
      for (const type of types) for (const each of this.find(type)?.interfaces ?? []) types.add(each);
      ancestry = {
        defs: [...types].flatMap((type) => this.find(type) ?? []),
        missing: [...types].filter((type) => !this.find(type)),
      };
      this.ancestries.set(descriptor, ancestry);
    }
    return ancestry;
  }

  resolveMethod({ owner, name, proto }: MethodId): Member<MethodDef> | undefined {
    for (const def of this.ancestryOf(owner).defs) {
      const position = def.findMethod(name, proto.descriptor);
      if (position >= 0) return { owner: def, def: def.methods[position] };
    }
    return undefined;
  }

  resolveField(id: FieldId): Member<FieldDef> | undefined {
    const isIt = (field: FieldDef): boolean => field.id.name === id.name && field.id.type === id.type;
    for (const owner of this.ancestryOf(id.owner).defs) {
      const def = owner.staticFields.find(isIt) ?? owner.instanceFields.find(isIt);
      if (def) return { owner, def };
    }
    return undefined;
  }
}

/** Empty for code that is malformed, since the verifier would never let it run. */
export function instructionsOf({ owner, def }: Member<MethodDef>): Instruction[] {
  try {
    return def.codeOffset === 0 ? [] : decodeCode(owner.dex.code(def.codeOffset));
  } catch (error) {
    if (error instanceof MalformedCodeError) return [];
    throw error;
  }
}

export const methodsOf = (owner: ClassDef): Member<MethodDef>[] => owner.methods.map((def) => ({ owner, def }));
