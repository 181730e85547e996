// Computes a call site's constant arguments in the guest, and makes the call as its caller would.
import type { CallSite } from "../../analysis/code/call-sites.ts";
import type { Expression } from "../../analysis/code/constants.ts";
import type { MethodId } from "../../formats/dex/records.ts";
import { InputError, UnsupportedError } from "../../formats/errors.ts";
import { arrayDataOffset } from "../../heap/shape.ts";
import { codeOf } from "../../linker/method-bodies.ts";
import { findMethod } from "../../linker/resolution.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Bridge } from "../embed/bridge.ts";
import { JavaException } from "../embed/errors.ts";
import { readField } from "../embed/fields.ts";
import { JavaObject } from "../embed/java-object.ts";
import { CONTEXT_TYPES, type JavaValue, OBJECT } from "../embed/values.ts";

const ARITHMETIC: Readonly<Record<string, (a: bigint, b: bigint, width: number) => bigint>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  rsub: (a, b) => b - a,
  mul: (a, b) => a * b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  neg: (a) => -a,
  not: (a) => ~a,
  shl: (a, b, width) => a << (b & BigInt(width - 1)),
  shr: (a, b, width) => a >> (b & BigInt(width - 1)),
  ushr: (a, b, width) => BigInt.asUintN(width, a) >> (b & BigInt(width - 1)),
};
const WIDTHS: Readonly<Record<string, number>> = { byte: 8, short: 16, char: 16, int: 32, long: 64 };

/** The types of a call's operands, as the "call" expression lists them. */
export function operandTypes({ owner, proto }: MethodId, count: number): readonly string[] {
  return count > proto.parameters.length ? [owner, ...proto.parameters] : proto.parameters;
}

/** One VM's stand-ins for callers that cannot be loaded, such as an Activity's methods. */
const standIns = new WeakMap<Bridge, Map<string, RuntimeClass>>();

export class SiteRunner {
  /** An expression that is used twice is one value, computed once. */
  private readonly values = new Map<Expression, JavaValue>();

  constructor(
    private readonly bridge: Bridge,
    private readonly site: CallSite,
  ) {}

  operands(method: MethodId, operands: readonly Expression[]): JavaValue[] {
    const types = operandTypes(method, operands.length);
    return operands.map((operand, i) =>
      operand.kind === "unknown" && CONTEXT_TYPES.has(types[i])
        ? this.bridge.context
        : this.evaluate(operand, types[i]),
    );
  }

  call(id: MethodId, pc: number, operands: readonly JavaValue[]): JavaValue {
    const { bridge } = this;
    const cls = this.load(id.owner);
    if (id.name === "<init>") return bridge.constructIn(cls, `(${id.proto.parameters.join("")})`, operands);
    const method = findMethod(cls, id);
    if (!method) throw new UnsupportedError(`the method ${cls.name}.${id.name}${id.proto.descriptor}`);
    const receiver = method.isStatic ? undefined : this.objectOf(operands[0]);
    return bridge.invoke(method, receiver, operands.slice(Number(!method.isStatic)), this.positionAt(pc));
  }

  private evaluate(expression: Expression, type: string): JavaValue {
    if (expression.kind === "bits") return valueOfBits(expression.bits, type);
    if (!this.values.has(expression)) this.values.set(expression, this.compute(expression));
    const value = this.values.get(expression);
    // A register does not know whether it holds an int, a char or a boolean.
    return /^[ZBCSIJ]$/.test(type) ? valueOfBits(bitsOf(value), type) : value;
  }

  private compute(expression: Expression): JavaValue {
    const { bridge } = this;
    switch (expression.kind) {
      case "string":
        return expression.text;
      case "class":
        return bridge.hold(this.load(expression.text).mirror);
      case "static": {
        const { owner, name, type } = expression.field;
        return readField(bridge, this.load(owner), this.load(owner).declaredField(name, type)!);
      }
      case "arithmetic":
        return calculate(
          expression.operation,
          expression.operands.map((operand) => this.evaluate(operand, "J") as bigint),
        );
      case "element":
        return this.objectOf(this.evaluate(expression.operands[0], OBJECT)).get(this.intOf(expression.operands[1]));
      case "call":
        return this.call(expression.method, expression.pc, this.operands(expression.method, expression.operands));
      case "array":
      case "stored":
      case "filled":
        return this.buildArray(expression);
      default:
        throw invalidSite("uses an object before it is constructed");
    }
  }

  /** The stores are a chain as long as the array, so this walks it without recursion. */
  private buildArray(last: Expression): JavaObject {
    const { bridge } = this;
    const changes: Extract<Expression, { kind: "stored" | "filled" }>[] = [];
    let first = last;
    for (; first.kind === "stored" || first.kind === "filled"; first = first.operands[0]) changes.push(first);
    const array = this.freshArray(first);
    const { component, elementShift } = array.cls;
    for (const change of changes.reverse()) {
      if (change.kind === "stored") {
        array.set(this.intOf(change.operands[1]), this.evaluate(change.operands[2], component!.descriptor));
        continue;
      }
      const { count, width, bytes } = change.data;
      if (!component?.isPrimitive || width !== 1 << elementShift || count > bridge.vm.objects.lengthOf(array.ref)) {
        throw invalidSite("fills an array with data that does not fit it");
      }
      bridge.vm.views.u8.set(bytes, array.ref + arrayDataOffset(elementShift));
    }
    return array;
  }

  /** Stores go to a copy, so that they reach no array that another site or operand reads. */
  private freshArray(expression: Expression): JavaObject {
    const { bridge } = this;
    if (expression.kind !== "array")
      return this.objectOf(this.evaluate(expression, OBJECT)).call("clone()") as JavaObject;
    const [cls, length] = [this.load(expression.type), this.intOf(expression.operands[0])];
    if (!cls.isArray) throw invalidSite("makes an array of a type that is none");
    return bridge.guarded(() => bridge.hold(bridge.vm.objects.newArray(cls, length)));
  }

  private intOf(expression: Expression): number {
    return this.evaluate(expression, "I") as number;
  }

  private objectOf(value: JavaValue): JavaObject {
    if (value instanceof JavaObject) return value;
    if (value === null) throw invalidSite("uses null as an object");
    return this.bridge.guarded(() => this.bridge.hold(this.bridge.refOf(value)));
  }

  private load(descriptor: string): RuntimeClass {
    return this.bridge.loadClass(descriptor, this.bridge.vm.linker.appLoader);
  }

  private positionAt(pc: number): Position {
    const { id } = this.site.caller.def;
    const method = this.callerClass().declaredMethod(id.name, id.proto.descriptor)!;
    return { method, index: codeOf(method).instructions.findIndex((instruction) => instruction.pc === pc) };
  }

  private callerClass(): RuntimeClass {
    const { bridge } = this;
    const { owner } = this.site.caller;
    const known = standIns.get(bridge) ?? standIns.set(bridge, new Map()).get(bridge)!;
    try {
      return known.get(owner.descriptor) ?? this.load(owner.descriptor);
    } catch (error) {
      if (!(error instanceof UnsupportedError || error instanceof JavaException)) throw error;
    }
    // None of its code will run: a stack trace only asks for its names and lines.
    const def = Object.create(owner, { superclass: { value: OBJECT }, interfaces: { value: [] } });
    const { linker } = bridge.vm;
    const loader = linker.createLoader(linker.appLoader, true);
    loader.slot = linker.appLoader.slot;
    known.set(
      owner.descriptor,
      bridge.service(() => linker.defineClass(def, loader)),
    );
    return known.get(owner.descriptor)!;
  }
}

const invalidSite = (problem: string): InputError =>
  new InputError("site-invalid", { problem: `The caller ${problem}.`, remedy: "It would fail on a phone too." });

function calculate(operation: string, [a, b]: readonly bigint[]): bigint {
  const [name, ...rest] = operation.split("-");
  const type = rest.at(-1)!;
  const value = rest[0] === "to" ? a : ARITHMETIC[name](a, b, WIDTHS[type]);
  return type === "char" ? BigInt.asUintN(16, value) : BigInt.asIntN(WIDTHS[type], value);
}

function bitsOf(value: JavaValue): bigint {
  if (typeof value === "string" && value.length === 1) return BigInt(value.charCodeAt(0));
  if (typeof value === "boolean" || typeof value === "bigint" || Number.isInteger(value))
    return BigInt(value as number);
  throw invalidSite("uses an object as a number");
}

function valueOfBits(bits: bigint, type: string): JavaValue {
  if (type.length > 1) return null;
  if (type === "J") return bits;
  if (type === "Z") return bits !== 0n;
  if (type === "C") return String.fromCharCode(Number(bits));
  if (type === "F") return new Float32Array(Int32Array.of(Number(bits)).buffer)[0];
  if (type === "D") return new Float64Array(BigInt64Array.of(bits).buffer)[0];
  return Number(BigInt.asIntN(type === "B" ? 8 : type === "S" ? 16 : 32, bits));
}
