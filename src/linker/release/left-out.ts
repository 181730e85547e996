import { UnsupportedError } from "../../formats/errors.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { Loader } from "../../runtime/classes/loader.ts";
import { binaryNameOf } from "../../runtime/classes/names.ts";

/** The program has reached something that exists, and that its release build does not have. */
export class LeftOutError extends UnsupportedError {
  constructor(
    what: string,
    /** The value of `--keep` that brings it in. */
    readonly keep: string,
  ) {
    super(what);
    this.message = `This release build left out ${what}. Build it again with --keep '${keep}'.`;
  }

  override get need(): string {
    return `this release build left out ${super.need} Build it again with --keep '${this.keep}'.`;
  }
}

/** All of an app's class is worth keeping at once, but one of the library's can bring much with it. */
export function keepOf(cls: RuntimeClass, member?: string): string {
  if (cls.host) return cls.host.name;
  return cls.loader.isBoot && member !== undefined ? `${cls.name}#${member}` : cls.name;
}

/** Matches the descriptor of a bundle of the library's locale data: its family, then its locale. */
export const LOCALE_DATA = /^Lsun\/(?:text|util)\/resources\/(?:\w+\/)*([A-Za-z]+)(?:_(\w+))?;$/;

export function leftOutClass(descriptor: string): LeftOutError {
  const name = binaryNameOf(descriptor);
  const tag = LOCALE_DATA.exec(descriptor)?.[2]?.replaceAll("_", "-");
  return tag
    ? new LeftOutError(`the data of the locale ${tag} (${name})`, `locale:${tag}`)
    : new LeftOutError(`the class ${name}`, name);
}

export const proxyKeyOf = (loader: Loader, interfaces: readonly RuntimeClass[]): string =>
  [loader.id, ...interfaces.map(({ name }) => name)].join();

/** The names that a build has left out, as sorted hashes. A collision can only turn "no such name" into exit 69. */
export class LeftOutNames {
  private hashes: Uint32Array | undefined;

  constructor(private readonly read: () => Uint8Array) {}

  static encode(names: readonly string[]): Uint8Array {
    return new Uint8Array(Uint32Array.from(names, hashOf).sort().buffer);
  }

  has(name: string): boolean {
    this.hashes ??= new Uint32Array(new Uint8Array(this.read()).buffer);
    return this.hashes.includes(hashOf(name));
  }
}

/** FNV-1a. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}
