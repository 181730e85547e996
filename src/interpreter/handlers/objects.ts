// Fields, arrays, allocation, type tests and monitors.
import type { OperandType } from "../../formats/dex/opcodes.ts";
import { emitStoreRef } from "../../heap/fast-paths.ts";
import { arrayDataOffset } from "../../heap/shape.ts";
import { newArray, newInstance } from "../../runtime/emit/allocation.ts";
import { enterMonitor, exitMonitor } from "../../runtime/emit/locks.ts";
import { STORAGE } from "../../runtime/emit/storage.ts";
import { checkArrayStore, isSubtype, lengthOf, recordOf } from "../../runtime/emit/types.ts";
import { Fault } from "../../runtime/faults.ts";
import { Frame, Global, ObjectLayout } from "../../runtime/layout.ts";
import { brIf, type Code, choose, type Local, rarely, ValueType, when, whileLoop } from "../../wasm/code.ts";
import { i32, plus, setWordAt } from "../../wasm/instructions.ts";
import { Cell } from "../cells.ts";
import type { Handler, Machine } from "../machine.ts";

const SUFFIXES: Record<string, OperandType> = {
  "": "narrow",
  "-wide": "wide",
  "-object": "object",
  "-boolean": "boolean",
  "-byte": "byte",
  "-char": "char",
  "-short": "short",
};

/** Checks the operands, then runs `access` on an address and an offset from it. */
type Place = (m: Machine, type: OperandType, access: (address: Code, offset: number, holder?: Local) => Code) => Code;

const PLACES: Record<string, Place> = {
  i: (m, _, access) => m.withObject(m.get(Cell.B), (object) => access(i32.add(object, m.word(Cell.X)), 0)),
  s: (m, _, access) => access(m.word(Cell.X), 0),
  a: (m, type, access) =>
    m.withObject(m.get(Cell.B), (array) =>
      m.with(m.get(Cell.C), (index) => [
        rarely(i32.ge_u(index, lengthOf(array)), m.fault(Fault.ArrayIndex, lengthOf(array), index)),
        access(
          i32.add(array, i32.shl(index, i32.const(STORAGE[type].shift))),
          arrayDataOffset(STORAGE[type].shift),
          array,
        ),
      ]),
    ),
};

function getter(place: Place, type: OperandType): Handler {
  return (m) => place(m, type, (address, offset) => m.give(STORAGE[type].load(address, offset), STORAGE[type].type));
}

function setter(place: Place, type: OperandType): Handler {
  return (m) => [
    place(m, type, (address, offset, array) => {
      if (type !== "object") return STORAGE[type].store(address, m.get(Cell.A, STORAGE[type].type), offset);
      return m.with(m.get(Cell.A), (value) => [
        array ? checkArrayStore(m, array, value) : [],
        m.with(address, (base) => emitStoreRef(m, base, offset, value)),
      ]);
    }),
    m.next(),
  ];
}

const isInstance = (m: Machine, object: Code): Code =>
  m.with(recordOf(object), (record) => isSubtype(m, record, m.word(Cell.X)));

/** A holds the number of elements, and Y points to their registers. The array is young, so needs no barrier. */
function filledNewArray(m: Machine): Code {
  const [array, index] = [m.temp(), m.temp()];
  const register = i32.load16_u(i32.add(m.word(Cell.Y), i32.shl(index, i32.const(1))));
  return [
    setWordAt(Global.Result, array.tee(newArray(m, m.word(Cell.X), m.operand(Cell.A)))),
    index.set(i32.const(0)),
    whileLoop(i32.lt_u(index, m.operand(Cell.A)), [
      i32.store(
        i32.add(array, i32.shl(index, i32.const(2))),
        i32.load(m.at(register), Frame.Registers),
        ObjectLayout.Data,
      ),
      index.set(plus(index, 1)),
    ]),
    m.next(),
  ];
}

/** X points to the data, which has Y elements in Z bytes, and B is where an array's elements start. */
function fillArrayData(m: Machine): Code {
  return m.withObject(m.get(Cell.A), (array) => [
    rarely(i32.gt_u(m.word(Cell.Y), lengthOf(array)), m.fault(Fault.ArrayIndex, lengthOf(array), m.word(Cell.Y))),
    m.helpers.copy.call(i32.add(array, m.operand(Cell.B)), m.word(Cell.X), m.word(Cell.Z)),
    m.next(),
  ]);
}

export function objectHandlers(): Record<string, Handler> {
  const handlers: Record<string, Handler> = {
    "array-length": (m) => m.withObject(m.get(Cell.B), (array) => m.give(lengthOf(array))),
    "new-instance": (m) => m.give(newInstance(m, m.word(Cell.X))),
    "new-array": (m) => m.with(m.get(Cell.B), (length) => m.give(newArray(m, m.word(Cell.X), length))),
    "filled-new-array": filledNewArray,
    "fill-array-data": fillArrayData,
    "instance-of": (m) =>
      m.with(m.get(Cell.B), (object) => m.give(choose(ValueType.I32, object, isInstance(m, object), i32.const(0)))),
    "check-cast": (m) =>
      m.with(m.get(Cell.A), (object) => [
        when(
          object,
          rarely(i32.eqz(isInstance(m, object)), m.fault(Fault.ClassCast, recordOf(object), m.word(Cell.X))),
        ),
        m.next(),
      ]),
    "monitor-enter": (m) =>
      m.withObject(m.get(Cell.A), (object) => {
        const contended = m.safepoint((frame) => brIf(m.resume, i32.eqz(m.helpers.enterMonitor.call(frame, object))));
        return [enterMonitor(m, object, contended), m.next()];
      }),
    "monitor-exit": (m) => m.withObject(m.get(Cell.A), (object) => [exitMonitor(m, object), m.next()]),
  };
  for (const [prefix, place] of Object.entries(PLACES)) {
    for (const [suffix, type] of Object.entries(SUFFIXES)) {
      handlers[`${prefix}get${suffix}`] = getter(place, type);
      handlers[`${prefix}put${suffix}`] = setter(place, type);
    }
  }
  return handlers;
}
