/** What the verifier needs to know about a class. */
export interface ClassFacts {
  readonly isInterface: boolean;
  /** A descriptor; undefined for java.lang.Object. */
  readonly superclass: string | undefined;
}

export interface TypeOracle {
  /**
   * Looks up a class, never an array or a primitive, as the method being verified would.
   * Undefined means that the method can never get hold of such a class: each instruction that names it throws.
   */
  lookUp(descriptor: string): ClassFacts | undefined;
}
