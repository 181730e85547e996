// The plain code of each instruction.
import type { Instruction } from "../../formats/dex/instructions.ts";
import { UnsupportedError } from "../../formats/errors.ts";
import { emitStoreRef } from "../../heap/fast-paths.ts";
import { arrayDataOffset } from "../../heap/shape.ts";
import { fallsThrough } from "../../linker/flow/blocks.ts";
import { writtenCount } from "../../linker/flow/registers.ts";
import type { Link } from "../../linker/reachability/reachable.ts";
import type { Call } from "../../linker/resolution.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";
import {
  ARITHMETIC,
  type ArithmeticOperation,
  CONDITIONS,
  conditionOf,
  isArithmetic,
} from "../../runtime/emit/arithmetic.ts";
import { valueTypeOfKind } from "../../runtime/emit/context.ts";
import { type Intrinsic, intrinsicKeyOf, intrinsicOf } from "../../runtime/emit/intrinsics.ts";
import { registerStorage, STORAGE } from "../../runtime/emit/storage.ts";
import { lengthOf } from "../../runtime/emit/types.ts";
import { Fault } from "../../runtime/faults.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import { ClassRecord, Global, ObjectLayout } from "../../runtime/layout.ts";
import { bytesOfKind } from "../../runtime/natives.ts";
import { brIf, type Code, Label, labelledBlock, ret, ValueType, when } from "../../wasm/code.ts";
import { i32, i64, plus, setWordAt, wordAt } from "../../wasm/instructions.ts";
import { emitSwitch } from "../backend/structure.ts";
import { needsInitializing } from "../frontend/linkage.ts";
import { ENDED } from "./core.ts";
import { PASSED_WORDS } from "./operations.ts";
import type { FrameWriter, PlainWriter } from "./plain-writer.ts";
import type { World } from "./world.ts";

const setResult = (value: Code, type: ValueType = ValueType.I32): Code =>
  registerStorage(type).store(i32.const(0), value, Global.Result);

function argumentsOf(w: FrameWriter, kinds: string, registerAt: (word: number) => number): Code[] {
  let word = 0;
  return [...kinds.slice(1)].map((kind) => {
    const register = registerAt(word);
    word += bytesOfKind(kind) / 4;
    return w.get(register, valueTypeOfKind(kind));
  });
}

/** One that does not allocate. It leaves its value in `Global.Result`. */
export function plainIntrinsic(w: FrameWriter, { kinds, emit }: Intrinsic, registerAt: (word: number) => number): Code {
  const [value, type] = [emit(w, ...argumentsOf(w, kinds, registerAt)), valueTypeOfKind(kinds[0])];
  return type === undefined ? value : setResult(value, type);
}

export class PlainTranslator {
  /** The instructions that may meet a null. */
  readonly nullAccesses = new Set<number>();
  /** With undefined for code that the build has left out. */
  readonly failures = new Map<number, GuestError | UnsupportedError | undefined>();
  private readonly method: RuntimeMethod;
  /** The receiver's register, if nothing overwrites it. */
  private readonly self: number | undefined;
  /** The instructions that those before them lead to. Every live one is written regardless. */
  private readonly reached = new Set([0]);

  constructor(
    private readonly world: World,
    private readonly w: PlainWriter,
  ) {
    const { instructions, registers, ins } = w.code;
    const self = registers - ins;
    const isWritten = instructions.some((each) => each.a <= self && self < each.a + writtenCount(each));
    this.method = w.method;
    this.self = w.method.isStatic || isWritten ? undefined : self;
    instructions.forEach((instruction, index) => {
      const position = { method: w.method, index };
      if (!world.canRun(position)) return;
      const { target, cases } = instruction;
      for (const next of [fallsThrough(instruction) ? index + 1 : -1, target, ...(cases?.targets ?? [])])
        this.reached.add(next);
    });
  }

  translate(): Code | undefined {
    const { w, method, world } = this;
    const { index } = w;
    const position = { method, index };
    const instruction = w.code.instructions[index];
    const isLive = world.reachable.isLive(position);
    const link = isLive ? world.reachable.linkAt(position) : undefined;
    if (isLive) for (const { target } of world.reachable.handlersAt(position)) w.stops.add(target);
    if (!isLive && !this.reached.has(index)) return undefined;
    if (!isLive || link instanceof GuestError || link instanceof UnsupportedError) {
      this.failures.set(index, link as GuestError | UnsupportedError | undefined);
      return w.end("fail");
    }
    const code = link ? this.linked(instruction, link) : this.unlinked(instruction);
    return fallsThrough(instruction) && !w.isDirect(index + 1) ? [code, w.jump(index + 1)] : code;
  }

  private unlinked(instruction: Instruction): Code {
    const { w } = this;
    const { operation, spec, a, b, literal, literalHigh } = instruction;
    if (isArithmetic(operation)) return this.arithmetic(operation, instruction);
    if (spec.flow === "branch") return this.branch(instruction);
    if (spec.flow === "return") {
      const type = a < 0 ? undefined : STORAGE[spec.reads[0]].type;
      return [type === undefined ? [] : setResult(w.get(a, type), type), ret(ENDED)];
    }
    const type = spec.writes && STORAGE[spec.writes].type;
    switch (operation) {
      case "nop":
        return [];
      case "move":
      case "move-wide":
      case "move-object":
        return w.set(a, w.get(b, type), type);
      case "move-result":
      case "move-result-wide":
      case "move-result-object":
        return w.set(a, registerStorage(type!).load(i32.const(0), Global.Result), type);
      case "move-exception":
        return [w.set(a, wordAt(Global.Exception)), setWordAt(Global.Exception, i32.const(0))];
      case "const":
        return w.set(a, i32.const(literal));
      case "const-wide":
        return w.set(a, i64.const((BigInt(literalHigh) << 32n) | BigInt(literal >>> 0)), type);
      case "const-string":
        return w.set(
          a,
          wordAt(this.world.vm.strings.literalSlot(this.method.owner.def!.dex.string(instruction.index))),
        );
      case "monitor-enter":
        return w.perform("lock", this.object(a));
      case "monitor-exit":
        return w.perform("unlock", this.object(a));
      case "array-length":
        return [this.checkNonNull(b), w.set(a, lengthOf(w.get(b)))];
      case "fill-array-data":
        return this.fillArray(instruction);
      case "throw":
        return w.end("throw", this.object(a));
      case "goto":
        return w.jump(instruction.target);
      case "switch":
        return this.switch(instruction);
      default:
        return this.element(instruction);
    }
  }

  private linked(instruction: Instruction, link: Link): Code {
    const { w } = this;
    const { operation, spec, a, b, args } = instruction;
    if (spec.pool === "field") return this.field(instruction, link as RuntimeField);
    if (spec.pool !== "type") return spec.writes ? this.constant(a, link as Call) : this.call(args, link as Call);
    const cls = link as RuntimeClass;
    const record = i32.const(cls.record);
    switch (operation) {
      case "const-class":
        return w.set(a, i32.const(cls.mirror));
      case "check-cast":
        return w.perform("checkCast", w.get(a), record);
      case "instance-of":
        return w.set(a, w.ask("instanceOf", w.get(b), record));
      case "new-instance":
        return [w.allocate("construct", record), w.set(a, w.scratch[0])];
      case "new-array":
        return [w.allocate("allocateArray", record, w.get(b)), w.set(a, w.scratch[0])];
      default:
        // The array is young, so needs no barrier.
        return [
          w.allocate("allocateArray", record, i32.const(args.length)),
          args.map((register, i) => i32.store(w.scratch[0], w.get(register), ObjectLayout.Data + 4 * i)),
          setResult(w.scratch[0]),
        ];
    }
  }

  /** A register that must not hold null. */
  private object(register: number): Code {
    if (register !== this.self) this.nullAccesses.add(this.w.index);
    return this.w.get(register);
  }

  private checkNonNull(register: number): Code {
    return register === this.self ? [] : this.w.check([Fault.NullPointer, i32.eqz(this.object(register))]);
  }

  private arithmetic(operation: ArithmeticOperation, { spec, a, b, c, literal }: Instruction): Code {
    const { w } = this;
    const [leftType, rightType] = spec.reads.map((type) => STORAGE[type].type);
    const right = c < 0 ? i32.const(literal) : w.get(c, rightType);
    const isZero = rightType === ValueType.I64 ? i64.eqz(right) : i32.eqz(right);
    return [
      spec.throws && (c >= 0 || literal === 0) ? w.check([Fault.DivideByZero, isZero]) : [],
      w.set(a, ARITHMETIC[operation](w.get(b, leftType), right, w.helpers), STORAGE[spec.writes!].type),
    ];
  }

  private branch({ operation, a, b, target }: Instruction): Code {
    const { w } = this;
    const test = CONDITIONS[conditionOf(operation)](w.get(a), b < 0 ? i32.const(0) : w.get(b));
    return w.isDirect(target) ? brIf(w.labelOf(target), test) : when(test, w.jump(target));
  }

  private switch({ a, cases }: Instruction): Code {
    const { w } = this;
    const { keys, targets } = cases!;
    const detours = new Map(
      [...targets, w.index + 1].filter((each) => !w.isDirect(each)).map((each) => [each, new Label()]),
    );
    const labelOf = (target: number): Label => detours.get(target) ?? w.labelOf(target);
    let code = emitSwitch(w.get(a), keys, targets.map(labelOf), labelOf(w.index + 1));
    for (const [target, label] of detours) code = [labelledBlock(label, code), w.jump(target)];
    return code;
  }

  private field({ spec, a, b }: Instruction, field: RuntimeField): Code {
    const { w } = this;
    const { offset, isStatic, owner } = field;
    const stored = spec.writes ?? spec.reads[0];
    if (!isStatic && !spec.writes && stored === "object") {
      return w.perform("storeField", this.object(b), i32.const(offset), w.get(a));
    }
    const { load, store, type } = STORAGE[stored];
    const holder = isStatic ? i32.const(0) : w.get(b);
    const initialize = (): Code =>
      needsInitializing(this.method, owner) ? w.perform("initialize", i32.const(owner.record)) : [];
    const before = isStatic ? initialize() : this.checkNonNull(b);
    if (spec.writes) return [before, w.set(a, load(holder, offset), type)];
    return [
      before,
      stored === "object" ? emitStoreRef(w, holder, offset, w.get(a)) : store(holder, w.get(a, type), offset),
    ];
  }

  private checkIndex(array: number, index: Code, isOutside: (index: Code, length: Code) => Code): Code {
    const { w } = this;
    const [length, bound] = w.scratch;
    return w.check(
      [Fault.NullPointer, i32.eqz(this.object(array))],
      [Fault.ArrayIndex, isOutside(bound.tee(index), length.tee(lengthOf(w.get(array))))],
    );
  }

  private element({ spec, a, b, c }: Instruction): Code {
    const { w } = this;
    const stored = spec.writes ?? spec.reads[0];
    if (!spec.writes && stored === "object") return w.perform("storeElement", this.object(b), w.get(c), w.get(a));
    const { load, store, type, shift } = STORAGE[stored];
    const index = w.scratch[1];
    const [address, offset] = [
      i32.add(w.get(b), shift === 0 ? index : i32.shl(index, i32.const(shift))),
      arrayDataOffset(shift),
    ];
    return [
      this.checkIndex(b, w.get(c), i32.ge_u),
      spec.writes ? w.set(a, load(address, offset), type) : store(address, w.get(a, type), offset),
    ];
  }

  private fillArray({ a, arrayData }: Instruction): Code {
    const { w, method } = this;
    const { width, count, bytes } = arrayData!;
    const data = this.world.arrayDataAt({ method, index: w.index });
    return [
      this.checkIndex(a, i32.const(count), i32.gt_u),
      w.helpers.copy.call(plus(w.get(a), arrayDataOffset(Math.log2(width))), i32.const(data), i32.const(bytes.length)),
    ];
  }

  private constant(register: number, { method: producer }: Call): Code {
    const { w } = this;
    const root = this.world.vm.roots.allocate(4);
    return [w.perform("computeConstant", i32.const(producer.record), i32.const(root)), w.set(register, wordAt(root))];
  }

  private call(args: readonly number[], { kind, method }: Call): Code {
    const { w } = this;
    const intrinsic = kind === "static" || kind === "direct" ? intrinsicOf(method) : undefined;
    const registerAt = (word: number): number => args[word];
    if (intrinsic?.effect === "allocates") {
      return [
        w.allocate(intrinsicKeyOf(method)!, ...argumentsOf(w, intrinsic.kinds, registerAt)),
        setResult(w.scratch[0]),
      ];
    }
    if (intrinsic)
      return [kind === "direct" ? this.checkNonNull(args[0]) : [], plainIntrinsic(w, intrinsic, registerAt)];
    const words = args.map((register, word) =>
      word === 0 && kind !== "static" ? this.object(register) : w.get(register),
    );
    const target = kind === "virtual" ? ClassRecord.Vtable + 4 * method.vtableIndex : method.record;
    const passed = words.splice(0, PASSED_WORDS);
    w.stops.add(w.index + 1);
    return [
      words.map((word, i) => i32.store(plus(w.frame, 4 * (i - words.length)), word)),
      w.perform(kind + passed.length, i32.const(target), ...passed),
    ];
  }
}
