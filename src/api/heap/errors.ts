export type HeapErrorName =
  | "InvalidLayoutError"
  | "InvalidOptionError"
  | "ForeignObjectError"
  | "ReleasedHandleError"
  | "UnknownFieldError"
  | "FieldTypeError"
  | "IndexOutOfRangeError"
  | "OutOfMemoryError"
  | "OverReleaseError"
  | "DeallocatedObjectError"
  | "DanglingReferenceError"
  | "WeakReferenceError"
  | "AutoreleasePoolError"
  | "NotCopyableError";

/** A misuse of the module, or a full heap. It is thrown before anything is changed, so the heap stays usable. */
export class HeapError extends Error {
  constructor(
    override readonly name: HeapErrorName,
    message: string,
  ) {
    super(message);
  }
}
