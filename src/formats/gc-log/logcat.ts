// What precedes a message, in logcat's formats and in those of the tools that show it.

export interface LineOrigin {
  readonly pid?: number;
  /** The package, where a tool adds it. */
  readonly process?: string;
  /** From an origin that only this log shares. */
  readonly timeMs?: number;
}

export interface LogLine {
  /** Absent if the line has no prefix. */
  readonly origin?: LineOrigin;
  readonly message: string;
}

const LEVEL = "(?:[VDIWEFA]|VERBOSE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|ASSERT)";
const DATE_TIME = /^(?:(\d{4})-)?(\d\d)-(\d\d)[ T\t]+(\d\d):(\d\d):(\d\d(?:\.\d+)?)(?:Z| ?[+-]\d\d:?\d\d| UTC)?:?\s*/;
const TIME_OF_DAY = /^(\d\d):(\d\d):(\d\d\.\d+):?\s*/;
/** `-v epoch` and `-v monotonic` */
const SECONDS = /^(\d+\.\d{3,9})\s+/;
/** `flutter run -v` gives the time since its previous line. */
const FLUTTER_DELAY = /^\[\s*(?:\+(\d+) ms)?\] ?/;
const PREFIXES = [
  // threadtime, with or without a uid
  `(?:\\w+:? +)??(?<pid>\\d+)\\s+\\d+\\s+${LEVEL}\\s+[^:]{0,80}:`,
  // Android Studio, before and after 2022
  `(?<pid>\\d+)-\\d+/(?<process>\\S+) ${LEVEL}/[^:\\ufe55]{0,80}[:\\ufe55]`,
  `(?<pid>\\d+)-\\d+\\s+(?:\\S+\\s+(?<process>\\S+)\\s+|\\S+\\s+)?${LEVEL}\\s`,
  // brief, time and Eclipse
  `${LEVEL}/[^(:]{0,80}\\(\\s*(?:\\w+:\\s*)?(?<pid>\\d+)\\s*\\):`,
  // process and thread
  `${LEVEL}\\(\\s*(?<pid>\\d+)(?::\\s*\\w+)?\\)`,
  // tag
  `${LEVEL}/[^:\\s]{1,80}\\s*:`,
].map((pattern) => new RegExp(`^${pattern}`));
/** `-v long` puts the prefix on a line of its own, for all lines up to a blank one. */
const LONG_HEADER = /^\[ (.{0,40}?\s)\s*(?:\w+:\s*)??(\d+):\s*\w+ [VDIWEFA]\/.*\]$/;
/** Android Studio saves a log as JSON, with one member a line. */
const SAVED_MEMBER = /^"(pid|processName|seconds|nanos|message)": (\d+|".*"),?$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: `-v color` writes terminal escapes
const COLOUR = /\x1b\[[\d;]*m/g;
/** What a page or a mail puts in place of a space. */
const WEB_SPACE = /[\u00a0\u2000-\u200a\u202f]/g;
const DAY_MS = 86_400_000;

/** Some formats carry the time or the process over from earlier lines, so lines must be given in order. */
export class LogcatParser {
  private header: LineOrigin | undefined;
  private readonly saved = new Map<string, string | number>();
  private flutterMs = 0;
  private lastMs = 0;
  private rolloverMs = 0;

  /** One line, or for a saved message of several, those. */
  parse(line: string): LogLine[] {
    let text = line.replace(COLOUR, "").replace(WEB_SPACE, " ").trim();
    const member = text[0] === '"' ? SAVED_MEMBER.exec(text) : null;
    if (member) return this.parseSaved(member[1], member[2]);
    const header = LONG_HEADER.exec(text);
    if (header || text === "") {
      this.header = header
        ? { pid: Number(header[2]), timeMs: this.takeTime(header[1].trimStart())?.timeMs }
        : undefined;
      return [{ origin: this.header, message: "" }];
    }
    const delay = FLUTTER_DELAY.exec(text);
    this.flutterMs += Number(delay?.[1] ?? 0);
    text = text.slice(delay?.[0].length).trimStart();
    const time = this.takeTime(text);
    const timeMs = time?.timeMs ?? (delay ? this.flutterMs : undefined);
    const rest = text.slice(time?.length);
    for (const pattern of PREFIXES) {
      const match = pattern.exec(rest);
      if (match === null) continue;
      const { pid, process } = match.groups ?? {};
      const origin = { pid: pid ? Number(pid) : undefined, process: process === "?" ? undefined : process, timeMs };
      return [{ origin, message: rest.slice(match[0].length).trim() }];
    }
    // A wrapped line can start with a number, but never with a date.
    if (delay || time?.isCertain) return [{ origin: { timeMs }, message: rest }];
    return [{ origin: this.header, message: text }];
  }

  private parseSaved(name: string, json: string): LogLine[] {
    const { saved } = this;
    try {
      saved.set(name, JSON.parse(json));
    } catch {
      return [{ message: json }];
    }
    if (name !== "message") return [];
    const timeMs = saved.has("seconds")
      ? 1000 * Number(saved.get("seconds")) + Number(saved.get("nanos") ?? 0) / 1e6
      : undefined;
    const origin = {
      pid: Number(saved.get("pid")) || undefined,
      process: saved.get("processName")?.toString(),
      timeMs,
    };
    return String(saved.get("message"))
      .split("\n")
      .map((message) => ({ origin, message: message.trim() }));
  }

  private takeTime(text: string): { timeMs: number; length: number; isCertain: boolean } | undefined {
    const dated = DATE_TIME.exec(text);
    if (dated) {
      // Without a year, a leap year keeps 29 February apart from 1 March.
      const [year, month, day, hours, minutes, seconds] = dated.slice(1).map((part) => Number(part ?? 2000));
      const ms = Date.UTC(year, month - 1, day, hours, minutes) + 1000 * seconds;
      return { timeMs: this.unrolled(ms, 366 * DAY_MS), length: dated[0].length, isCertain: true };
    }
    const clock = TIME_OF_DAY.exec(text);
    if (clock) {
      const ms = 1000 * (3600 * Number(clock[1]) + 60 * Number(clock[2]) + Number(clock[3]));
      return { timeMs: this.unrolled(ms, DAY_MS), length: clock[0].length, isCertain: true };
    }
    const seconds = SECONDS.exec(text);
    return seconds ? { timeMs: 1000 * Number(seconds[1]), length: seconds[0].length, isCertain: false } : undefined;
  }

  /** A clock that falls back by nearly its whole period has passed midnight or the new year. */
  private unrolled(ms: number, periodMs: number): number {
    if (this.lastMs - ms > 0.9 * periodMs && this.lastMs - ms < periodMs) this.rolloverMs += periodMs;
    this.lastMs = ms;
    return ms + this.rolloverMs;
  }
}
