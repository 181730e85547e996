/** What the verifier needs to know about a class. Two are the same class only if they are the same object. */
export interface ClassFacts {
  readonly descriptor: string;
  readonly isInterface: boolean;
  readonly superclass: ClassFacts | undefined;
}

export interface TypeOracle {
  /** Finds a class, never an array or a primitive, as the method being verified would. Undefined if it cannot load. */
  lookUp(descriptor: string): ClassFacts | undefined;
}
