export interface Lack {
  readonly name: string;
  readonly uses: number;
  readonly usedBy: readonly string[];
}

export interface Verification {
  readonly classes: number;
  readonly verified: number;
  /** Classes that cannot be loaded for want of a supertype. */
  readonly unloadable: readonly { readonly name: string; readonly missing: string }[];
  readonly rejected: readonly { readonly name: string; readonly error: string }[];
}

/** Each list has the most used first. */
export interface CheckReport {
  readonly entry: string;
  readonly reachableMethods: number;
  readonly classes: readonly Lack[];
  readonly methods: readonly Lack[];
  readonly fields: readonly Lack[];
  readonly nativeLibraries: readonly Lack[];
  readonly nativeMethods: readonly Lack[];
  /** In neither the files nor Android: most often a library that was left out, or an optional one. */
  readonly notOnClassPath: readonly Lack[];
  readonly verification?: Verification;
}
