// Compiled code as plain data, which outlives its VM. docs/compiler.md says when another may use it.

/** Stands for a class, member, object or value in every run. names.ts gives the meaning of each kind. */
export type Name = readonly [kind: string, text: string, number: number];

export interface StoredUnit {
  /** Each class that the code rests on, by descriptor, with the stamp of the file that it came from. */
  readonly classes: readonly (readonly [descriptor: string, stamp: string, isInitialized: boolean])[];
  /** The compiled method and those inlined in it. */
  readonly methods: readonly Name[];
  readonly assumedFinal: readonly Name[];
  readonly constants: readonly (readonly [path: readonly Name[], value: Name])[];
  /** What `links` and `sites` refer to by position. */
  readonly names: readonly Name[];
  /** Pairs of an offset in `body` and a position in `names`. */
  readonly links: readonly number[];
  readonly hints: readonly number[];
  readonly frameBytes: number;
  readonly nodeCount: number;
  readonly siteCount: number;
  /** JSON, in UTF-8. It is most of a unit, and is not read until the code stops at a site. */
  readonly sites: Uint8Array;
  /** The Wasm function. */
  readonly body: Uint8Array;
}

/** The versions of each entry to a method, the newest first. It is for one build of dexheap, and for VMs that would compile alike. */
export interface CodeStore {
  get(key: string): readonly StoredUnit[];
  set(key: string, versions: readonly StoredUnit[]): void;
  keys(): Iterable<string>;
}
