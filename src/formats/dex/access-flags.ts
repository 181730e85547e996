/** Bits of `accessFlags`. Those below 0x10000 mean the same in class files. */
export const enum Access {
  Public = 0x1,
  Private = 0x2,
  Protected = 0x4,
  Static = 0x8,
  Final = 0x10,
  Synchronized = 0x20,
  /** On fields. */
  Volatile = 0x40,
  /** On methods. */
  Bridge = Volatile,
  /** On fields. */
  Transient = 0x80,
  /** On methods. */
  Varargs = Transient,
  Native = 0x100,
  Interface = 0x200,
  Abstract = 0x400,
  Strict = 0x800,
  Synthetic = 0x1000,
  Annotation = 0x2000,
  Enum = 0x4000,
  Constructor = 0x10000,
  /** Only informs reflection: the method's own code takes and releases the monitor. */
  DeclaredSynchronized = 0x20000,
}
