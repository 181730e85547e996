// Where the runtime keeps things in the VM's memory. TypeScript and emitted Wasm both read these records.
import { METADATA_START as RUNTIME_START } from "../heap/layout.ts";

/** Absolute addresses. The first 128 bytes stay zero, so that null has class 0, which has an empty display. */
export const enum Global {
  /** `Pending` bits. Compiled code tests the word after each call. */
  Pending = 128,
  /** The exception in flight, or caught and not yet moved to a register. A root. */
  Exception = 132,
  /** Eight bytes: what the last call returned. Not a root, so no safepoint lies between a return and its use. */
  Result = 136,
  /** Frames below this address need the runtime's consent. It bounds the host stack as well as the guest's. */
  StackLimit = 144,
  /** Frames below this address overflow the guest stack. */
  HardStackLimit = 148,
  /** Counts down at calls and loop edges. Below zero, the scheduler gets a turn. */
  PollBudget = 152,
  /** The running thread's Thread object. A root. */
  CurrentThread = 156,
  /** The running thread's id, shifted to its place in a lock word. */
  LockOwner = 160,
  /** The innermost frame. Valid during a service, and after an unwind. */
  StackTop = 164,
  /** Set by the link service: the operation that runs the instruction this once, or 0. */
  LinkedOp = 168,
  /** A loop edge reaches the runtime when its count has none of these bits. */
  LoopMask = 172,
  /** In a release build: the loop iterations that must run in plain code before one moves to optimised code. */
  LoopRest = LoopMask,
  /** How many calls make a method hot. */
  HotThreshold = 176,
  /** The record of java.lang.String. */
  StringClass = 180,
  /** While an object holds the spare monitor: its `LockOwner`, else 0. See `LockWord`. */
  SpareMonitorOwner = 184,
  /** The hashed lock word that the spare monitor has displaced. */
  SpareMonitorWord = 188,
  /** The flags that a new string of ASCII gets: `LockWord.Padded` if the runtime compresses no strings. */
  PlainStringFlags = 200,
  /** Under a `Meter`: the iterations until a compiled loop polls. Calls hand it on, so that short loops poll too. */
  LoopCountdown = 204,
}

export const enum Pending {
  Exception = 1,
  /** Every host frame must return, so that the guest stack alone describes the thread. */
  Unwind = 2,
}

const MIB = 1 << 20;

/** Static reference fields, literals and other lasting roots. Stores to it go through the barrier. */
export const ROOTS_START = RUNTIME_START;
export const HANDLES_START = 16 * MIB;
export const WEAK_ROOTS_START = 17 * MIB;
/** Class records, method records, primitive statics and interpreter code. */
export const METADATA_START = 28 * MIB;
export const EXIT_BUFFER_BYTES = 32 * 1024;
/** Where compiled code puts its values as it leaves. */
export const EXIT_BUFFER = METADATA_START - EXIT_BUFFER_BYTES;
/** A cache that guest/dexheap/vm/Strings.java describes. It ends the weak roots, and no image saves it. */
export const RECENTLY_INTERNED = EXIT_BUFFER - 32 * 1024;

export const enum ObjectLayout {
  Class = 0,
  Lock = 4,
  HeaderBytes = 8,
  Length = 8,
  Data = 12,
  /** Where elements of eight bytes start. */
  WideData = 16,
}

/**
 *     31        20 19        4 3   2 1        0
 *    |   depth    |   owner   | thin | string flags |
 *    |   identity hash        | hash | string flags |
 *    |   monitor index        | fat  | string flags |
 *
 * Monitor 0 is the spare, which lives in two globals so that Wasm alone can lock one hashed object, once.
 */
export const enum LockWord {
  StringFlags = 0b11,
  Padded = 0b01,
  Utf16 = 0b10,
  StateMask = 0b1100,
  Thin = 0,
  Hashed = 0b0100,
  Inflated = 0b1000,
  PayloadShift = 4,
  OwnerMask = 0xffff0,
  /** The depth counts entries after the first. */
  DepthShift = 20,
  DepthOne = 1 << 20,
  MaxDepth = 0xfff,
}

export const enum ClassState {
  Loaded = 0,
  Initializing = 1,
  Failed = 2,
  Initialized = 3,
}

export const DISPLAY_DEPTH = 8;

/** A class record starts with the heap's 16-byte shape, so an object's first word serves both. */
export const enum ClassRecord {
  Id = 16,
  State = 20,
  /** The Class object, which never moves. */
  Mirror = 24,
  Component = 28,
  ElementShift = 32,
  /** The bytes that inline allocation asks for; too many to fit if the class needs the slow path. */
  AllocationBytes = 36,
  /**
   * The offset at which every subclass's record names this class, or 0 for interfaces, reference arrays
   * and classes deeper than the display. Those are looked up in the cache.
   */
  DisplayOffset = 40,
  /**
   * An open-addressed table of (key, answer) words that fills on demand. An interface method's record maps to
   * the implementation's, and a class's record to a `Subtype` answer. The mask gives a byte offset.
   */
  CacheMask = 44,
  Cache = 48,
  Superclass = 52,
  ArrayClass = 56,
  /** In a release build: whether the running thread may use the class without asking the runtime. */
  IsReady = 60,
  Methods = 68,
  StaticReferences = 72,
  StaticData = 76,
  /** The size of an instance before rounding: a subclass's fields start here. */
  InstanceBytes = 80,
  VtableLength = 84,
  IsFinalizable = 88,
  Depth = 92,
  Display = 96,
  /** Method records. Interface methods have no entries. */
  Vtable = 128,
}

export const enum Subtype {
  Yes = 1,
  No = 2,
}

/** Records are 8-aligned; shifting by this much spreads neighbouring methods over neighbouring entries. */
export const CACHE_KEY_SHIFT = 2;

/** What `AllocationBytes` holds when the runtime must see each instance. */
export const NEVER_INLINE_BYTES = 0x7ffffff8;

export const enum MethodRecord {
  /** Two zero bytes: to the interpreter, the record is itself the code of a method that has none yet. */
  PrepareOp = 0,
  /** 16 bits: the position among the owner's methods. */
  Index = 2,
  /** The interpreter's first cell. */
  Code = 4,
  /** The table slot of the compiled code, or 0. */
  Entry = 8,
  /** The table slot of a function `(callerFrame, method)` that calls compiled code for the interpreter, or 0. */
  Adapter = 12,
  Calls = 16,
  Owner = 20,
  /** 16 bits. */
  VtableIndex = 24,
  /** One byte: whether a loaded class overrides this method. */
  IsOverridden = 26,
  /** 16 bits: the registers that the arguments take, receiver included. */
  ArgumentWords = 28,
  Bytes = 32,
  /** In a release build, 16 bits. */
  Registers = PrepareOp,
  /** In a release build: the table slot of the plain code, or 0 until that is loaded. */
  PlainSlot = Calls,
}

export const NO_VTABLE_INDEX = 0xffff;

/**
 * Stacks grow down, and a frame's address is its lowest byte.
 *
 *     interpreted:  | cell | method | bytes | v0 ... arguments | caller's frame
 *     compiled:     | site << 1 + 1 | whatever the site says   | caller's frame
 *
 * Arguments are the last registers, so a caller writes them just below its own frame without knowing the callee.
 */
export const enum Frame {
  /** The cell that is running or, in a caller, the call. Odd in a compiled frame. */
  Tag = 0,
  Method = 4,
  Bytes = 8,
  Registers = 12,
  CompiledBit = 1,
}

export const CELL_BYTES = 24;

/**
 * The tags of frames that have no dex code running. The interpreter keeps a cell at each of these addresses.
 * A call returns to the cell after its caller's tag.
 */
export const enum FixedCell {
  /** A frame of arguments alone. Resuming it calls its method: so it both starts a call and repeats one. */
  Start = 256,
  /** A frame of arguments whose native has finished. Resuming it returns. */
  Finish = 280,
  /** A frame with one reference, which waits for a call that the runtime made. */
  Await = 304,
  Continue = 328,
  /** The outermost frame of a thread. */
  Bottom = 352,
  Exit = 376,
  /** A frame of arguments that a hook keeps while their method runs. Traces leave it out, and it is never resumed. */
  Held = Exit,
}

/** How far the guest stack may grow between returns to the outermost interpreter. */
export const STACK_WINDOW_BYTES = 64 * 1024;
/** A compiled frame is padded until its host frame is at most this many times larger, so the window bounds both. */
export const HOST_BYTES_PER_STACK_BYTE = 8;
/** What may be written below the hard limit before a check: arguments, one compiled frame, its expansion. */
export const STACK_GUARD_BYTES = 32 * 1024;
