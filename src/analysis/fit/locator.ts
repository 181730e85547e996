import type { RuntimeClass } from "../../runtime/classes/class.ts";
import { framesInSource } from "../../runtime/inspection.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Vm } from "../../runtime/vm.ts";

export interface CodeLocation {
  /** With its class. */
  readonly method: string;
  readonly file: string | null;
  readonly line: number | null;
  /** If the method is in a later entry of the class path, such as a library: the call from the first entry. */
  readonly calledFrom?: CodeLocation;
}

export interface Place {
  /** Undefined if only the class library is running. */
  readonly location: CodeLocation | undefined;
}

const SHALLOW_FRAMES = 8;
const DEEP_FRAMES = 96;
const NOWHERE: Place = { location: undefined };

/** Names the line that the user can change: the innermost one outside the class library. */
export class Locator {
  private readonly places = new Map<string, Place>();
  private readonly ownClasses = new Map<RuntimeClass, boolean>();

  constructor(private readonly vm: Vm) {}

  /** The same object for the same line. */
  here(): Place {
    const isOwn = ({ method }: Position): boolean => this.isOwn(method.owner);
    let positions = this.vm.stack.capture(SHALLOW_FRAMES);
    if (!positions.some(isOwn)) positions = this.vm.stack.capture(DEEP_FRAMES);
    const inner = positions.find(({ method }) => !method.owner.loader.isBoot && hasSource(method.owner));
    if (!inner) return NOWHERE;
    const caller = isOwn(inner) ? undefined : positions.find(isOwn);
    const key = `${inner.method.record} ${inner.index} ${caller?.method.record} ${caller?.index}`;
    let place = this.places.get(key);
    if (!place) {
      const location = { ...this.describe(inner), ...(caller && { calledFrom: this.describe(caller) }) };
      const line = JSON.stringify(location);
      place = this.places.get(line) ?? { location };
      this.places.set(key, place).set(line, place);
    }
    return place;
  }

  private isOwn(cls: RuntimeClass): boolean {
    if (cls.loader.isBoot || !hasSource(cls)) return false;
    let isOwn = this.ownClasses.get(cls);
    if (isOwn === undefined) {
      isOwn = this.vm.linker.appLoader.sources[0]?.findClass(cls.descriptor) !== undefined;
      this.ownClasses.set(cls, isOwn);
    }
    return isOwn;
  }

  private describe(position: Position): CodeLocation {
    const [frame] = framesInSource(this.vm, position);
    return {
      method: `${frame.className}.${frame.method}`,
      file: frame.sourceFile || null,
      line: frame.line < 0 ? null : frame.line,
    };
  }
}

/** The classes that lambdas are turned into have no lines of their own. */
const hasSource = (cls: RuntimeClass): boolean => !/\$\$(External(Synthetic)?)?Lambda/.test(cls.descriptor);
