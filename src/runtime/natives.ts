import { UnsupportedError } from "../formats/errors.ts";
import type { Address, MemoryViews, Ref } from "../heap/views.ts";
import type { RuntimeMethod } from "./classes/members.ts";
import { GuestError } from "./guest-error.ts";
import { FixedCell, Frame, Global } from "./layout.ts";
import type { Vm } from "./vm.ts";

/** A long is a bigint; all else, references and booleans included, is a number. */
export type Value = number | bigint;

/**
 * Takes the receiver, if any, then the arguments. References among them are stale after any allocation:
 * `vm.argument` reads them again. It may return a JavaScript boolean for a Java one.
 */
// biome-ignore lint/suspicious/noConfusingVoidType: a native that returns nothing has no return statement
export type Native = (vm: Vm, ...args: never[]) => Value | boolean | void;

/** Keyed by "java.lang.Object.notify". An overloaded method's key ends with its descriptor. */
export type NativeTable = Readonly<Record<string, Native>>;

export interface BoundNative {
  /** Takes the address of the first argument. */
  readonly invoke: (address: Address) => ReturnType<Native>;
  readonly resultKind: string;
}

/** Registers are only 4-aligned, so 64-bit values pass through a DataView. */
export class ValueAccess {
  private readonly data: DataView;

  constructor(private readonly views: MemoryViews) {
    this.data = new DataView(views.u8.buffer);
  }

  /** `kind` is a shorty letter. Narrow values take a whole word. */
  read(kind: string, address: Address): Value {
    if (kind === "J") return this.data.getBigInt64(address, true);
    if (kind === "D") return this.data.getFloat64(address, true);
    return kind === "F" ? this.views.f32[address >> 2] : this.views.i32[address >> 2];
  }

  /** From a field or an element, where a narrow value takes only its own bytes. `type` is a descriptor. */
  readStored(type: string, address: Address): Value {
    if (type === "Z" || type === "B") return this.views.i8[address];
    if (type === "C") return this.views.u16[address >> 1];
    return type === "S" ? this.views.i16[address >> 1] : this.read(type, address);
  }

  write(kind: string, address: Address, value: Value): void {
    if (kind === "J") this.writeLong(address, value);
    else if (kind === "D") this.data.setFloat64(address, value as number, true);
    else if (kind === "F") this.views.f32[address >> 2] = value as number;
    else this.views.i32[address >> 2] = value as number;
  }

  private writeLong(address: Address, value: Value): void {
    if (typeof value === "bigint") return this.data.setBigInt64(address, value, true);
    this.views.i32[address >> 2] = value;
    this.views.i32[(address >> 2) + 1] = Math.floor(value / 2 ** 32);
  }
}

export const bytesOfKind = (kind: string): number => (kind === "J" || kind === "D" ? 8 : 4);

/** Binds native methods to TypeScript functions, and calls them. */
export class Natives {
  private frame: Address = 0;

  constructor(
    private readonly vm: Vm,
    private readonly table: NativeTable,
  ) {}

  /** Runs the native whose arguments are in the innermost frame, and leaves that frame ready to return. */
  call(frame: Address, isHooked = true): void {
    const { vm } = this;
    const method = vm.stack.methodOf(frame);
    if (isHooked && method.hook) return method.hook(frame);
    method.native ??= this.bind(method);
    const { invoke, resultKind } = method.native;
    this.frame = frame;
    const result = invoke(frame + Frame.Registers);
    if (this.frame !== frame) return;
    if (result !== undefined) vm.values.write(resultKind, Global.Result, result as Value);
    vm.stack.setTag(frame, FixedCell.Finish);
  }

  /** Replaces the running native by a call of `method`, whose result and exceptions become the native's. */
  tailCall(method: RuntimeMethod, args: readonly Value[]): undefined {
    const { stack } = this.vm;
    stack.top = stack.writeCall(stack.callerOf(this.frame), method, args);
    this.frame = 0;
  }

  /** The running native's argument at `position`, which is a reference. The receiver is at 0. */
  argument(position: number): Ref {
    const kinds = this.vm.stack.methodOf(this.frame).argumentKinds;
    let address = this.frame + Frame.Registers;
    for (let i = 0; i < position; i++) address += bytesOfKind(kinds[i]);
    return this.vm.views.loadRef(address);
  }

  private bind(method: RuntimeMethod): BoundNative {
    if (!method.owner.isTrusted) {
      throw new GuestError("java.lang.UnsatisfiedLinkError", `No implementation found for ${method}`);
    }
    const native = this.table[method.qualifiedName + method.proto.descriptor] ?? this.table[method.qualifiedName];
    if (!native) throw new UnsupportedError(`the native method ${method}`);
    const invoke = this.invokerOf(native, method.argumentKinds);
    return { invoke: this.vm.meter?.timed(invoke) ?? invoke, resultKind: method.proto.shorty[0] };
  }

  /** Most natives take a few ints or references, and for those no array of arguments is made. */
  private invokerOf(native: Native, kinds: string): BoundNative["invoke"] {
    const { vm } = this;
    const word = (address: Address): never => vm.views.i32[address >> 2] as never;
    switch (/[JDF]/.test(kinds) ? -1 : kinds.length) {
      case 0:
        return () => native(vm);
      case 1:
        return (at) => native(vm, word(at));
      case 2:
        return (at) => native(vm, word(at), word(at + 4));
      case 3:
        return (at) => native(vm, word(at), word(at + 4), word(at + 8));
      case 4:
        return (at) => native(vm, word(at), word(at + 4), word(at + 8), word(at + 12));
      default:
        return (first) => {
          const args: Value[] = [];
          for (let i = 0, at = first; i < kinds.length; at += bytesOfKind(kinds[i++])) {
            args.push(vm.values.read(kinds[i], at));
          }
          return native(vm, ...(args as never[]));
        };
    }
  }
}
