/**
 * The address map of the one Wasm memory, and the object header. Untouched memory costs nothing, so each side table
 * is sized for the whole 2 GiB and indexed by absolute address.
 *
 *   0        runtime globals
 *   4 KiB    control words: bump buffers and the tracer's state
 *   64 KiB   page tables
 *   768 KiB  the state of each marking thread
 *   4 MiB    cards
 *   8 MiB    runtime metadata and root tables
 *   128 MiB  mark bitmap, forwarding table
 *   192 MiB  pages, then the tracers' work stacks
 *   heapEnd  guest stacks
 */

const KIB = 1024;
const MIB = 1024 * KIB;

export const METADATA_START = 8 * MIB;
export const METADATA_END = 128 * MIB;
export const HEAP_START = METADATA_END;
/** Every address is a non-negative int32. */
export const MEMORY_END = 2048 * MIB;
export const WASM_PAGE_BYTES = 64 * KIB;
/** The largest limit whose heap leaves room for guest stacks below MEMORY_END. */
export const MAX_HEAP_BYTES = 1024 * MIB;

/** A bump buffer is two control words: the next free address, then the end. */
export const BUFFER_LIMIT_OFFSET = 4;
export const ALLOCATION_TOP = 4096;
export const ALLOCATION_LIMIT = 4100;
export const SURVIVOR_BUFFER = 4160;
export const PROMOTION_BUFFER = 4168;
export const WORK_STACK_TOP = 4180;
/** Reference objects of this ShapeKind and above go to the reference processor; the rest are traced as strong. */
export const FIRST_WEAK_KIND = 4184;
/** Lets the tracer visit a reference that lives outside the memory. */
export const SCRATCH_SLOT = 4188;
export const OLD_MEDIUM_BUFFER = 4192;
export const PINNED_SMALL_BUFFER = 4200;
export const PINNED_MEDIUM_BUFFER = 4208;
export const IMMORTAL_BUFFER = 4216;
/** When the scavenger stops for want of room: the buffer that ran out, or 0, and the size that did not fit. */
export const EXHAUSTED_BUFFER = 4224;
export const WANTED_BYTES = 4228;
/** The reference objects that one call of a trace's kernel discovered, and the size of that list in bytes. */
export const DISCOVERED_BYTES = 4232;
export const DISCOVERED_LIST = 32 * KIB;
/** What a scavenge must do for the old space, as `Watch` bits. */
export const SCAVENGE_WATCH = 4236;
/** The same for the object or range that it is reading. */
export const HOLDER_WATCH = 4260;
/** A scavenge reads the cards that have one of these bits. */
export const SCAVENGED_CARDS = 4240;
/** How many kinds of page, from PageKind.Old up, the generational collector's mark enters. */
export const MARKED_KINDS = 4608;
/** Whether helpers may mark, and how many are doing so. Each has its own cache line. */
export const MARKING_IS_OPEN = 4352;
export const BUSY_HELPERS = 4416;
export const READY_HELPERS = 4480;
export const HELPER_HAS_TRAPPED = 4484;

export const enum Watch {
  /** A mark is under way. */
  Marks = 1,
  /** Some pages are to be emptied. */
  SparsePages = 2,
}

/**
 * A thread that marks the old space has its own WORK_STACK_TOP, FIRST_WEAK_KIND, DISCOVERED_BYTES, DISCOVERED_LIST
 * and PAGE_LIVE_BYTES, at those offsets from its state. Thread 0 is the program's. Every other trace's state is 0.
 */
export const MARKER_STATE_BYTES = 768 * KIB;
export const MAX_MARK_THREADS = 4;
export const markerState = (thread: number): number => (thread + 1) * MARKER_STATE_BYTES;

export const enum MarkerField {
  StackBase = 4244,
  /** It stops once its stack passes this. */
  StackLimit = 4248,
  /** Stack entries that it has popped in this round. */
  Work = 4252,
  /** Higher than that of the thread that it last stole from, since one thread alone would do stolen work later. */
  Lateness = 4256,
  /** Entries that any thread may take: their size in bytes, 0, or -1 while they are being taken. */
  ShelfBytes = 8192,
  Shelf = 8256,
}

export const PAGE_SHIFT = 15;
export const PAGE_BYTES = 1 << PAGE_SHIFT;
/** A byte a page: its PageKind. */
export const PAGE_KINDS = 64 * KIB;
/** A word a page: the large object that covers it, or 0. */
export const PAGE_OWNERS = 256 * KIB;
/** A word a page: the bytes of the marked objects that start in it. */
export const PAGE_LIVE_BYTES = 512 * KIB;

export const CARD_SHIFT = 9;
export const CARD_BYTES = 1 << CARD_SHIFT;
export const CARD_TABLE = 4 * MIB;

export const enum Card {
  Clean = 0,
  /** A slot here may hold a young object. */
  Dirty = 1,
  /** No slot here holds a young object. One may hold an object of a sparse page or, on an immortal page, any. */
  Written = 2,
}

/** A bit for each 8 bytes, so an address shifted by BITMAP_SHIFT indexes its byte. */
export const MARK_BITMAP = HEAP_START;
export const BITMAP_SHIFT = 6;
/** A word for each word of the bitmap. */
export const FORWARDING_TABLE = MARK_BITMAP + 32 * MIB;
/** The marks of the collection before, while the next marks in slices. */
export const LIVE_BITMAP = FORWARDING_TABLE;
/** What the generational collector's mark has reached. MARK_BITMAP goes on listing the objects until it ends. */
export const REACHED_BITMAP = FORWARDING_TABLE;
export const PAGES_START = FORWARDING_TABLE + 32 * MIB;

export const OBJECT_ALIGNMENT = 8;
export const LOCK_WORD_OFFSET = 4;
export const HEADER_BYTES = 8;
/** An array's element count, or a string's byte count. */
export const LENGTH_OFFSET = 8;
export const ARRAY_DATA_OFFSET = 12;
export const WIDE_ARRAY_DATA_OFFSET = 16;
export const STRING_DATA_OFFSET = 12;
/** In a string's lock word: it is stored at one byte a character but sized at two, as ART would store it. */
export const STRING_DOUBLE_SIZE_BIT = 1;
/** Objects of this size and above get pages of their own and never move. It is ART's threshold. */
export const LARGE_OBJECT_BYTES = 12 * KIB;

export const alignUp = (value: number, unit: number): number => Math.ceil(value / unit) * unit;

const HIGHEST_HEAP_END = MEMORY_END - 256 * MIB;

/** Enough for the largest nursery. The stacks of the old space's mark lie above, since the two take turns. */
const SCAVENGE_STACK_BYTES = 46 * MIB;
export const HELPER_STACK_BYTES = 2 * MIB;
const LOWER_STACKS_BYTES = SCAVENGE_STACK_BYTES + (MAX_MARK_THREADS - 1) * HELPER_STACK_BYTES;

/** The program's own thread has the last, which can hold the whole heap. */
export const markStackStart = (poolEnd: number, thread: number): number =>
  poolEnd + LOWER_STACKS_BYTES - thread * HELPER_STACK_BYTES;

/**
 * A stack holds 4 bytes for an object at most once, and an object costs at least 12 with the slot that leads to
 * it. The constant covers roots, the boot image and overdrafts.
 */
const workStackBytes = (maxBytes: number): number => LOWER_STACKS_BYTES + alignUp(maxBytes / 3, MIB) + 16 * MIB;

/** The end of the page pool. It is far above the limit, so that page rounding and copy reserves never shrink that. */
export function pagesEnd(maxBytes: number): number {
  return Math.min(PAGES_START + alignUp(4 * maxBytes, MIB) + 92 * MIB, HIGHEST_HEAP_END - workStackBytes(maxBytes));
}

/** The first address after a heap whose limit never passes `maxBytes`. A multiple of 1 MiB. */
export function heapEnd(maxBytes: number): number {
  return pagesEnd(maxBytes) + workStackBytes(maxBytes);
}
