/** Allocation and the write barrier as Wasm, for the interpreter and the compiler to expand in line. */
import { block, br, brIf, type Code, type Local, NOTHING, rarely, when } from "../wasm/code.ts";
import { i32, memory, plus, setWordAt, wordAt } from "../wasm/instructions.ts";
import type { Barrier } from "./collectors/collector.ts";
import { ALLOCATION_LIMIT, ALLOCATION_TOP, CARD_SHIFT, CARD_TABLE, Card, LARGE_OBJECT_BYTES } from "./layout.ts";

export interface InlineAllocation {
  /** A multiple of 8, read as unsigned and evaluated once. Pass a known size as `constantBytes` instead. */
  readonly bytes?: Code;
  readonly constantBytes?: number;
  readonly result: Local;
  readonly scratch: Local;
  /** Runs on the fast path only, with `result` set: the place to write the header. */
  readonly initialize?: Code;
  /** A statement that calls `Heap.allocate` and sets `result`, or branches away. */
  readonly slow: Code;
}

/**
 * A statement that leaves zeroed memory in `result`. Its header must be written before the next safepoint. Until
 * then the object is new on either path, so stores into it need no barrier.
 */
export function emitAllocate(allocation: InlineAllocation): Code {
  const { bytes = NOTHING, constantBytes, result, scratch, initialize = NOTHING, slow } = allocation;
  if (constantBytes !== undefined && constantBytes >= LARGE_OBJECT_BYTES) return slow;
  const size = constantBytes === undefined ? scratch : i32.const(constantBytes);
  return block((done) => [
    block((refill) => [
      constantBytes === undefined
        ? brIf(refill, i32.ge_u(scratch.tee(bytes), i32.const(LARGE_OBJECT_BYTES)), "unlikely")
        : NOTHING,
      scratch.set(i32.add(result.tee(wordAt(ALLOCATION_TOP)), size)),
      brIf(refill, i32.gt_u(scratch, wordAt(ALLOCATION_LIMIT)), "unlikely"),
      setWordAt(ALLOCATION_TOP, scratch),
      initialize,
      br(done),
    ]),
    slow,
  ]);
}

const cardIndex = (address: Code): Code => i32.shr_u(address, i32.const(CARD_SHIFT));

export interface BarrierContext {
  readonly barrier: Barrier;
  /** `rememberRange(start, bytes)` calls `Heap.rememberRange`, which never collects. */
  readonly helpers: { readonly rememberRange: { call(start: Code, bytes: Code): Code } };
}

/** Whether a store of null or of an immortal object may skip the barrier. A count must hear of what is overwritten. */
export const ignoresOldValues = ({ barrier }: BarrierContext): boolean => barrier === "card";

/** Dirties the card of a slot at any address. */
export function emitRememberSlot(slot: Code): Code {
  return i32.store8(cardIndex(slot), i32.const(Card.Dirty), CARD_TABLE);
}

/** Stores `value` at `base + offset`. `base` is evaluated several times, so it must have no side effect. */
export function emitStoreRef({ barrier, helpers }: BarrierContext, base: Code, offset: number, value: Code): Code {
  const [slot, store] = [plus(base, offset), i32.store(base, value, offset)];
  if (barrier === "card") return [store, emitRememberSlot(slot)];
  const isUnlogged = i32.ne(i32.load8_u(cardIndex(slot), CARD_TABLE), i32.const(Card.Dirty));
  return [rarely(isUnlogged, helpers.rememberRange.call(slot, i32.const(4))), store];
}

/** The barrier for references that are about to be copied in bulk. Both operands are evaluated several times. */
export function emitRememberRange({ barrier, helpers }: BarrierContext, start: Code, bytes: Code): Code {
  if (barrier === "log") return helpers.rememberRange.call(start, bytes);
  const lastCard = cardIndex(plus(i32.add(start, bytes), -1));
  // memory.fill is a call into the engine, and most copies are short enough to end on the next card at the latest.
  return when(
    bytes,
    when(
      i32.le_u(bytes, i32.const(1 << CARD_SHIFT)),
      [emitRememberSlot(start), i32.store8(lastCard, i32.const(Card.Dirty), CARD_TABLE)],
      memory.fill(
        plus(cardIndex(start), CARD_TABLE),
        i32.const(Card.Dirty),
        plus(i32.sub(lastCard, cardIndex(start)), 1),
      ),
    ),
  );
}
