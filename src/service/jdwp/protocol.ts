// The numbers of the Java Debug Wire Protocol.

export const enum ErrorCode {
  None = 0,
  InvalidThread = 10,
  InvalidThreadGroup = 11,
  ThreadNotSuspended = 13,
  InvalidObject = 20,
  InvalidClass = 21,
  InvalidMethod = 23,
  InvalidLocation = 24,
  InvalidField = 25,
  InvalidFrame = 30,
  OpaqueFrame = 32,
  TypeMismatch = 34,
  InvalidSlot = 35,
  NotImplemented = 99,
  AbsentInformation = 101,
  InvalidEventType = 102,
  IllegalArgument = 103,
  OutOfMemory = 110,
  Internal = 113,
  InvalidTag = 500,
  AlreadyInvoking = 502,
  InvalidIndex = 503,
  InvalidLength = 504,
  InvalidString = 506,
  InvalidClassLoader = 507,
  InvalidArray = 508,
  NativeMethod = 511,
}

/** Becomes the command's reply. */
export class Refusal {
  constructor(readonly code: ErrorCode) {}
}

export function refuse(code: ErrorCode): never {
  throw new Refusal(code);
}

export const enum EventKind {
  Step = 1,
  Breakpoint = 2,
  Exception = 4,
  ThreadStart = 6,
  ThreadDeath = 7,
  ClassPrepare = 8,
  ClassUnload = 9,
  FieldAccess = 20,
  FieldModification = 21,
  MethodEntry = 40,
  MethodExit = 41,
  MethodExitWithValue = 42,
  VmStart = 90,
  VmDeath = 99,
}

export const enum SuspendPolicy {
  None,
  Thread,
  All,
}

export const enum TypeTag {
  Class = 1,
  Interface,
  Array,
}

export const enum ClassStatus {
  /** Verified and prepared. */
  Linked = 3,
  Initialized = 4,
  Failed = 8,
}
