import type * as Pako from "pako";

export type Zlib = typeof Pako;

/** What one call of zlib did. */
export interface Progress {
  readonly read: number;
  readonly written: number;
  readonly finished: boolean;
  /** An inflater needs its dictionary, or a deflater has yet to take on its new settings. */
  readonly isHeldUp: boolean;
  /** zlib's words for damaged input. */
  readonly damage?: string;
}

export interface DeflateSettings {
  readonly level: number;
  readonly strategy: number;
}

const WINDOW_BITS = 15;
const METHOD_DEFLATED = 8;
const MEMORY_LEVEL = 8;
/** `last_flush` of a deflater that has not run since it was reset. */
const NEVER_RUN = -2;
/** The fields of zlib's state that the level and the strategy decide. */
const TUNING = ["level", "strategy", "max_lazy_match", "good_match", "nice_match", "max_chain_length"];

abstract class ZlibStream {
  protected readonly stream: Pako.ZStream;

  constructor(protected readonly zlib: Zlib) {
    this.stream = new zlib.ZStream();
  }

  get adler(): number {
    return this.stream.adler;
  }

  abstract reset(): void;

  /** Whether zlib accepted it. */
  abstract setDictionary(dictionary: Uint8Array): boolean;

  /** zlib keeps nothing of either buffer between calls, so they may be views of objects that move. */
  protected run(input: Uint8Array, output: Uint8Array<ArrayBuffer>, step: () => number): Progress & { status: number } {
    const { stream } = this;
    stream.input = input;
    stream.output = output;
    stream.next_in = stream.next_out = 0;
    stream.avail_in = input.length;
    stream.avail_out = output.length;
    const status = step();
    const finished = status === this.zlib.Z_STREAM_END;
    return { status, read: stream.next_in, written: stream.next_out, finished, isHeldUp: false };
  }
}

export class Inflater extends ZlibStream {
  constructor(zlib: Zlib, isRaw: boolean) {
    super(zlib);
    zlib.zlibInflateInit2(this.stream, isRaw ? -WINDOW_BITS : WINDOW_BITS);
  }

  reset(): void {
    this.zlib.zlibInflateReset(this.stream);
  }

  setDictionary(dictionary: Uint8Array): boolean {
    return this.zlib.zlibInflateSetDictionary(this.stream, dictionary) === this.zlib.Z_OK;
  }

  inflate(input: Uint8Array, output: Uint8Array<ArrayBuffer>): Progress {
    const { zlib, stream } = this;
    const progress = this.run(input, output, () => zlib.zlibInflate(stream, zlib.Z_SYNC_FLUSH));
    if (progress.status === zlib.Z_DATA_ERROR) return { ...progress, damage: stream.msg };
    if (progress.status !== zlib.Z_NEED_DICT) return progress;
    return { ...progress, isHeldUp: true };
  }
}

export class Deflater extends ZlibStream {
  /** Throws RangeError for settings that zlib does not know. */
  constructor(zlib: Zlib, { level, strategy }: DeflateSettings, isRaw: boolean) {
    super(zlib);
    const bits = isRaw ? -WINDOW_BITS : WINDOW_BITS;
    // The legacy hash is zlib's own, which gives the bytes that a JVM writes.
    const status = zlib.zlibDeflateInit2(
      this.stream,
      level,
      METHOD_DEFLATED,
      bits,
      MEMORY_LEVEL,
      strategy as Pako.Z_Strategy,
      true,
    );
    if (status !== zlib.Z_OK) throw new RangeError(`level ${level}, strategy ${strategy}`);
  }

  reset(): void {
    this.zlib.zlibDeflateReset(this.stream);
  }

  setDictionary(dictionary: Uint8Array): boolean {
    return this.zlib.zlibDeflateSetDictionary(this.stream, dictionary) === this.zlib.Z_OK;
  }

  deflate(input: Uint8Array, output: Uint8Array<ArrayBuffer>, flush: number): Progress {
    return this.run(input, output, () => this.zlib.zlibDeflate(this.stream, flush as Pako.Z_FlushMode));
  }

  /** zlib's deflateParams, which pako lacks: ends the block under the old settings, then adopts the new. */
  change(input: Uint8Array, output: Uint8Array<ArrayBuffer>, settings: DeflateSettings): Progress {
    const { state } = this.stream;
    const tuned = new Deflater(this.zlib, settings, true).stream.state;
    let progress: Progress = { read: 0, written: 0, finished: false, isHeldUp: false };
    if (state.last_flush !== NEVER_RUN && TUNING.some((field) => state[field] !== tuned[field])) {
      progress = this.deflate(input, output, this.zlib.Z_BLOCK);
      const unwritten = this.stream.avail_in + state.lookahead + state.strstart - state.block_start;
      if (unwritten > 0) return { ...progress, isHeldUp: true };
      // Stored blocks slide the window without keeping the hash table in step.
      if (state.level === 0) state.head.fill(0);
    }
    for (const field of TUNING) state[field] = tuned[field];
    return progress;
  }
}
