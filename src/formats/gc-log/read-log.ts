// Finds the heap's messages in a log of anything. Wrapped lines are put together first.

import type { ByteSource } from "../byte-source.ts";
import type { StackFrame } from "../r8-mapping.ts";
import { forEachLine } from "../text-lines.ts";
import {
  ART_CAUSES,
  COLLECTION_MARK,
  type Collection,
  type HeapNotice,
  NOTICE_MARK,
  parseCollection,
  parseNotice,
  squashed,
} from "./gc-lines.ts";
import { type LineOrigin, LogcatParser, type LogLine } from "./logcat.ts";
import { OOM_MARK, type OomMessage, parseFrame, parseOom } from "./oom-lines.ts";

/** `line` counts from 1. */
export type Located<Item> = Item & LineOrigin & { readonly line: number };

export interface HeapLog {
  readonly collections: Located<Collection>[];
  readonly notices: Located<HeapNotice>[];
  readonly failures: Located<OomMessage & { readonly frames: StackFrame[] }>[];
  /** Lines that look like the heap's, but do not parse. */
  readonly unparsed: { readonly line: number; readonly text: string }[];
}

const MAX_WRAPPED_LINES = 10;
const MAX_FRAMES = 64;
/** Dalvik describes the thread between its message and the trace. */
const MAX_LINES_BEFORE_TRACE = 8;
const MAX_QUOTED_LENGTH = 240;
const MESSAGE_START = new RegExp(
  `^(?:(?:${ART_CAUSES}) [a-z]|GC_[A-Z_]+ |WaitForGc|WAIT_FOR_|(?:Starting|Waiting for) a blocking|Clamp target|` +
    "Forcing collection|Grow heap|Throwing |Caused by|java\\.lang\\.OutOf|Out of memory on|at \\S+[.(]|\\.\\.\\. \\d)",
);
/** Opens a message, where the other marks can also be its middle. */
const OPENING_MARK = /GC(?:_[A-Z_]{1,30})?freed|Failedtoallocatea\d|pthread_create\(\d/g;
/** Spares most lines of a large log all further work. */
const MAY_MATTER = /gc|memory|alloc|heap|pthread|SoftRef/i;

export function readLog(source: ByteSource): HeapLog {
  const parser = new LogcatParser();
  const reader = new LogReader();
  forEachLine(source, (text, number) => {
    for (const line of parser.parse(text)) reader.add(line, number);
  });
  return reader.finish();
}

interface Entry {
  readonly origin: LineOrigin | undefined;
  readonly line: number;
  readonly parts: string[];
}

type Failure = HeapLog["failures"][number];

/** A process's latest failure, while frames may still follow it. */
interface OpenTrace {
  readonly frames: StackFrame[];
  linesLeft: number;
}

const countOpenings = (compact: string): number => compact.match(OPENING_MARK)?.length ?? 0;

/** An error has no mark at its end, so lines that add nothing to its meaning are taken for other text. */
function parseWrappedOom(parts: readonly string[]): OomMessage {
  const whole = parseOom(parts.join(" "));
  const meaningOf = (failure: OomMessage): string => JSON.stringify({ ...failure, message: "" });
  for (let count = 1; count < parts.length; count++) {
    const text = parts.slice(0, count).join(" ");
    const start = OOM_MARK.test(squashed(text)) ? parseOom(text) : undefined;
    if (start && (whole.form === "other" || meaningOf(start) === meaningOf(whole))) return start;
  }
  return whole;
}

class LogReader {
  private readonly log: HeapLog = { collections: [], notices: [], failures: [], unparsed: [] };
  private readonly traces = new Map<number | undefined, OpenTrace>();
  private readonly latestFailures = new Map<number | undefined, number>();
  private entry: Entry | undefined;

  add({ origin, message }: LogLine, line: number): void {
    if (message === "") return;
    const { entry } = this;
    if (entry && (origin === undefined || origin === entry.origin) && this.continues(entry, message)) {
      entry.parts.push(message);
      return;
    }
    if (entry) this.take(entry);
    this.entry = { origin, line, parts: [message] };
  }

  finish(): HeapLog {
    if (this.entry) this.take(this.entry);
    return this.log;
  }

  private continues({ parts }: Entry, message: string): boolean {
    if (parts.length === MAX_WRAPPED_LINES || MESSAGE_START.test(message) || parseFrame(message)) return false;
    if (!MAY_MATTER.test(message)) return true;
    const [soFar, next] = [squashed(parts.join("")), squashed(message)];
    if (countOpenings(next) > 0) return countOpenings(soFar) === 0 && !NOTICE_MARK.test(soFar) && !parseFrame(parts[0]);
    return !NOTICE_MARK.test(next) && !(OOM_MARK.test(next) && !next.startsWith("OutOfMemoryError"));
  }

  private take({ origin, line, parts }: Entry): void {
    const { log } = this;
    const trace = this.traces.get(origin?.pid) ?? (origin === undefined ? this.latestTrace() : undefined);
    const frame = trace && parseFrame(parts.join(""));
    if (trace && frame) {
      if (trace.frames.length < MAX_FRAMES) trace.frames.push(frame);
      trace.linesLeft = 0;
      return;
    }
    if (trace && trace.linesLeft-- <= 0) this.traces.delete(origin?.pid);
    const text = parts.join(" ");
    if (!MAY_MATTER.test(parts.join(""))) return;
    const compact = squashed(text);
    const place = { line, ...origin };
    const reject = (): void => void log.unparsed.push({ line, text: text.slice(0, MAX_QUOTED_LENGTH) });
    if (OOM_MARK.test(compact)) {
      this.addFailure({ ...place, ...parseWrappedOom(parts), frames: [] });
    } else if (NOTICE_MARK.test(compact) && countOpenings(compact) === 0) {
      const notice = parseNotice(compact);
      if (notice) log.notices.push({ ...place, ...notice });
      else reject();
    } else if (COLLECTION_MARK.test(compact)) {
      const collection = parseCollection(text);
      if (collection) log.collections.push({ ...place, ...collection });
      else reject();
    }
    // Lines that were pasted without their line ends.
    for (let extra = countOpenings(compact); extra > 1; extra--) reject();
  }

  /** For frames that lack the prefix of their first line. */
  private latestTrace(): OpenTrace | undefined {
    const latest = this.log.failures.at(-1);
    const isAdjacent =
      latest !== undefined && this.entry!.line - latest.line <= MAX_WRAPPED_LINES + latest.frames.length;
    return isAdjacent ? this.traces.get(latest.pid) : undefined;
  }

  /** A crash that repeats what the runtime has just announced is the same failure. */
  private addFailure(failure: Failure): void {
    const { failures } = this.log;
    const index = this.latestFailures.get(failure.pid) ?? -1;
    const earlier: Failure | undefined = failures[index];
    const isRepeat =
      earlier?.isAnnouncement &&
      !failure.isAnnouncement &&
      (earlier.form === "dalvik" || earlier.form === "external"
        ? failure.form === "bare" || failure.form === "external"
        : squashed(failure.message).startsWith(squashed(earlier.message)));
    if (isRepeat) failures[index] = { ...earlier, isAnnouncement: false };
    else this.latestFailures.set(failure.pid, failures.push(failure) - 1);
    const frames = isRepeat && earlier.frames.length === 0 ? earlier.frames : failure.frames;
    this.traces.set(failure.pid, { frames, linesLeft: failure.form === "dalvik" ? MAX_LINES_BEFORE_TRACE : 0 });
  }
}
