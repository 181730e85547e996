// What a client asks to be told of, and the filters that it puts on that.
import type { Ref } from "../../../heap/views.ts";
import type { RuntimeClass } from "../../../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../../../runtime/classes/members.ts";
import type { GuestThread } from "../../../runtime/threads/thread.ts";
import type { Position } from "../../../runtime/tiers.ts";
import type { Ids } from "../ids.ts";
import type { Incoming, Outgoing } from "../messages.ts";
import { ErrorCode, type EventKind, refuse, SuspendPolicy } from "../protocol.ts";

/** Something that has happened, with what filters ask about. */
export interface Occurrence {
  readonly thread: Ref;
  /** The class of the running method, or the one that has loaded. */
  readonly cls?: RuntimeClass;
  readonly position?: Position;
  readonly instance?: () => Ref;
  /** Writes what its event has after the thread and the location. */
  readonly writeDetails?: ((out: Outgoing) => void) | undefined;
}

export interface StepOptions {
  readonly thread: GuestThread;
  readonly isByLine: boolean;
  readonly depth: "into" | "over" | "out";
}

const enum Modifier {
  Count = 1,
  ThreadOnly = 3,
  ClassOnly,
  ClassMatch,
  ClassExclude,
  LocationOnly,
  ExceptionOnly,
  FieldOnly,
  Step,
  InstanceOnly,
  SourceNameMatch,
}

const STEP_DEPTHS = ["into", "over", "out"] as const;

/** A pattern may start or end with `*`. */
function matches(pattern: string, name: string): boolean {
  if (pattern.startsWith("*")) return name.endsWith(pattern.slice(1));
  return pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
}

export class EventRequest {
  readonly kind: EventKind;
  readonly policy: SuspendPolicy;
  location: { readonly method: RuntimeMethod; readonly pc: number } | undefined;
  field: RuntimeField | undefined;
  step: StepOptions | undefined;
  /** Asked before the other filters, since most exceptions interest no one. */
  admitsThrow: (cls: RuntimeClass, isCaught: boolean) => boolean = () => true;
  /** Its count has run out. */
  isSpent = false;

  /** In the client's order, since a count counts only what has passed the filters before it. */
  private readonly filters: ((occurrence: Occurrence) => boolean)[] = [];
  private readonly classFilters: ((cls: RuntimeClass) => boolean)[] = [];

  constructor(
    readonly id: number,
    input: Incoming,
    private readonly ids: Ids,
    private readonly threadOf: (object: Ref) => GuestThread | undefined,
  ) {
    this.kind = input.byte();
    this.policy = input.byte();
    if (this.policy > SuspendPolicy.All) refuse(ErrorCode.IllegalArgument);
    input.list(() => this.readModifier(input));
  }

  /** Uses up its counts, so ask once for each occurrence. */
  admits(occurrence: Occurrence): boolean {
    return this.filters.every((filter) => filter(occurrence));
  }

  admitsClass(cls: RuntimeClass): boolean {
    return this.classFilters.every((filter) => filter(cls));
  }

  private readModifier(input: Incoming): unknown {
    const modifier = input.byte();
    switch (modifier) {
      case Modifier.Count:
        return this.addCount(input.int());
      case Modifier.ThreadOnly:
        return this.addObjectFilter(input.object("t"), ({ thread }) => thread);
      case Modifier.InstanceOnly:
        return this.addObjectFilter(input.object(), ({ instance }) => instance?.());
      case Modifier.ClassOnly: {
        const wanted = input.cls();
        return this.addClassFilter((cls) => cls.isSubtypeOf(wanted));
      }
      case Modifier.ClassMatch:
      case Modifier.ClassExclude: {
        const pattern = input.string();
        return this.addClassFilter((cls) => matches(pattern, cls.name) === (modifier === Modifier.ClassMatch));
      }
      case Modifier.SourceNameMatch: {
        const pattern = input.string();
        return this.addClassFilter((cls) => matches(pattern, cls.def?.sourceFile ?? ""));
      }
      case Modifier.LocationOnly:
        return this.readLocation(input);
      case Modifier.ExceptionOnly: {
        const id = input.id();
        const wanted = id === 0 ? undefined : this.ids.classes.get(id);
        const [ifCaught, ifUncaught] = [input.byte() !== 0, input.byte() !== 0];
        this.admitsThrow = (cls, isCaught) => (isCaught ? ifCaught : ifUncaught) && cls.isSubtypeOf(wanted ?? cls);
        return;
      }
      case Modifier.FieldOnly:
        input.cls();
        this.field = input.field();
        return;
      case Modifier.Step: {
        const thread = this.threadOf(input.object("t")) ?? refuse(ErrorCode.InvalidThread);
        this.step = {
          thread,
          isByLine: input.int() !== 0,
          depth: STEP_DEPTHS[input.int()] ?? refuse(ErrorCode.IllegalArgument),
        };
        return;
      }
      default:
        return refuse(ErrorCode.NotImplemented);
    }
  }

  private readLocation(input: Incoming): void {
    input.byte();
    const [method, pc] = [input.memberMethod(), input.id()];
    const { codeOffset } = method.def;
    if (codeOffset === 0 || pc < 0 || pc >= method.owner.def!.dex.code(codeOffset).unitCount)
      refuse(ErrorCode.InvalidLocation);
    this.location = { method, pc };
  }

  private addCount(count: number): void {
    let left = count > 0 ? count : refuse(ErrorCode.IllegalArgument);
    this.filters.push(() => {
      this.isSpent ||= --left === 0;
      return left === 0;
    });
  }

  private addObjectFilter(wanted: Ref, objectOf: (occurrence: Occurrence) => Ref | undefined): void {
    const { objects } = this.ids;
    const id = objects.idOf(wanted);
    this.filters.push((occurrence) => (objectOf(occurrence) || undefined) === objects.find(id));
  }

  private addClassFilter(filter: (cls: RuntimeClass) => boolean): void {
    this.classFilters.push(filter);
    this.filters.push(({ cls }) => cls === undefined || filter(cls));
  }
}
