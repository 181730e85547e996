// The interpreter runs a method from an array of fixed-size cells: one that enters it, then one for each instruction.
// A cell holds decoded operands, whatever linking found, and the instruction's profile.

export const enum Cell {
  /** 16 bits each: the handler's number, then three registers. */
  Op = 0,
  A = 2,
  B = 4,
  C = 6,
  /** A constant, a field's offset or address, a class or method record, or a branch's target cell. */
  X = 8,
  Y = 12,
  Z = 16,

  /** How often a branch was taken and not taken. A switch counts its default as not taken. */
  Taken = Y,
  NotTaken = Z,
  /** Of a switch: its number of `SwitchCase`s, which X points to, and the first one's key. */
  CaseCount = Y,
  FirstKey = 20,

  /**
   * A call with few arguments has a byte for each of `LISTED_ARGUMENTS` registers here, the last argument last, and
   * then one for the receiver. Any other has its first register in A and their number in B.
   */
  Arguments = 2,
  Receiver = 7,
  /** Of a virtual or interface call: its `ReceiverProfile`. X is the offset in the class record, or the method. */
  Receivers = Y,
}

export const LISTED_ARGUMENTS = 5;

export const enum SwitchCase {
  Key = 0,
  Target = 4,
  Taken = 8,
  Bytes = 12,
}

/** Rows of a class record and a count, for the first classes seen; then the count of all others. */
export const enum ReceiverProfile {
  Rows = 4,
  RowBytes = 8,
  Count = 4,
  Others = 32,
  Bytes = 40,
}
