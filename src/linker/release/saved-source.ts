import type { ClassDef } from "../../formats/dex/dex-file.ts";
import { UnsupportedError } from "../../formats/errors.ts";
import type { ClassSource } from "../../runtime/classes/loader.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import type { Failure } from "../../runtime/precompiled/format.ts";
import { LeftOutError, type LeftOutNames, leftOutClass } from "./left-out.ts";
import { SavedClassDef } from "./saved-class.ts";

/** What a release build has kept of the class library, or of one entry of the class path. */
export interface SourceContents {
  readonly name: string;
  /** By descriptor: where the class's description starts and ends. */
  readonly classes: Readonly<Record<string, readonly [start: number, end: number]>>;
  /** By path: the part that holds it. */
  readonly resources: Readonly<Record<string, number>>;
  /** By descriptor: the error for a class that cannot be linked, as when an optional library is absent. */
  readonly unlinkable: Readonly<Record<string, Failure>>;
  /** The part that has the hashes of the other descriptors and paths. */
  readonly leftOutPart: number;
  /** Of the file itself, if it is one. */
  readonly sizeBytes?: number | undefined;
  readonly filePart?: number | undefined;
}

export class SavedSource implements ClassSource {
  readonly name: string;
  readonly file: ClassSource["file"];
  private readonly defs = new Map<string, ClassDef>();

  constructor(
    private readonly contents: SourceContents,
    private readonly descriptions: string,
    private readonly leftOut: LeftOutNames,
    private readonly readPart: (index: number) => Uint8Array,
  ) {
    this.name = contents.name;
    const { sizeBytes } = contents;
    this.file = sizeBytes === undefined ? undefined : { sizeBytes, load: () => this.readFile() };
  }

  /** Undefined also for a class that was left out. */
  savedClass(descriptor: string): ClassDef | undefined {
    const range = this.contents.classes[descriptor];
    if (range && !this.defs.has(descriptor)) {
      this.defs.set(descriptor, new SavedClassDef(descriptor, this.descriptions.slice(...range)));
    }
    return this.defs.get(descriptor);
  }

  findClass(descriptor: string): ClassDef | undefined {
    const def = this.savedClass(descriptor);
    const { error, unsupported } = this.contents.unlinkable[descriptor] ?? {};
    if (error) throw new GuestError(error[0], error[1] ?? undefined);
    if (unsupported !== undefined) throw new UnsupportedError(unsupported);
    if (def || !this.leftOut.has(descriptor)) return def;
    throw leftOutClass(descriptor);
  }

  classNames(): never {
    throw new UnsupportedError("listing the classes of a file in a release build");
  }

  resource(path: string): Uint8Array | undefined {
    if (Object.hasOwn(this.contents.resources, path)) return this.readPart(this.contents.resources[path]);
    if (this.leftOut.has(path)) throw new LeftOutError(`the resource ${path}`, `resource:${path}`);
    return undefined;
  }

  resourceNames(): string[] {
    return Object.keys(this.contents.resources);
  }

  private readFile(): Uint8Array {
    const { filePart } = this.contents;
    if (filePart === undefined) throw new LeftOutError(`the file ${this.name}`, `file:${this.name}`);
    return this.readPart(filePart);
  }
}
