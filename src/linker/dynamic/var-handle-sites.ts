// The code behind a VarHandle call site. Its types suggest what the handle will be; the code tests that guess against
// the handle's traits and accesses memory itself, or else boxes everything for VarHandleAccess. With a constant
// handle the JIT folds the tests away. No call comes between an update's load and its store, so it is atomic.
import { SITE_METHOD } from "../../dexer/desugar/sites.ts";
import { CodeBuilder } from "../../formats/classfile/code-builder.ts";
import { isReferenceType, methodDescriptor, protoOf } from "../../formats/classfile/descriptors.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import { type ClassFile, type Label, newLabel } from "../../formats/classfile/model.ts";
import {
  type Call,
  erase,
  eraseDescriptor,
  GeneratedClass,
  localsOf,
  METHOD_TYPE,
  OBJECT,
  OBJECTS,
  pushBoxedArguments,
  returnUnboxed,
} from "./generated-class.ts";

export const VAR_HANDLE_CLASS = "java/lang/invoke/VarHandle";
export const VAR_HANDLE = "Ljava/lang/invoke/VarHandle;";
export const LIBRARY_SITES_CLASS = "java/lang/invoke/VarHandle$Sites";
const ACCESS_CLASS = "java/lang/invoke/VarHandleAccess";
const BYTE_BUFFER = "Ljava/nio/ByteBuffer;";

/** As in VarHandleAccess.java. */
export const enum Operation {
  Get,
  GetOrdered,
  Set,
  SetOrdered,
  CompareAndSet,
  CompareAndExchange,
  Swap,
  Add,
  Or,
  And,
  Xor,
}

/** As in VarHandle.java. */
const enum Trait {
  StaticField = 0,
  InstanceField = 1,
  Array = 2,
  Buffer = 3,
  ReadOnly = 1 << 2,
  View = 1 << 3,
  BigEndian = 1 << 4,
  Exact = 1 << 5,
  TypeShift = 8,
}

/** In the order of `Operation`. */
const MODE_NAMES = [
  /^get$/,
  /^get(Volatile|Acquire|Opaque)$/,
  /^set$/,
  /^set(Volatile|Release|Opaque)$/,
  /^(compareAndSet|weakCompareAndSet(Plain|Acquire|Release)?)$/,
  /^compareAndExchange(Acquire|Release)?$/,
  /^getAndSet(Acquire|Release)?$/,
  /^getAndAdd(Acquire|Release)?$/,
  /^getAndBitwiseOr(Acquire|Release)?$/,
  /^getAndBitwiseAnd(Acquire|Release)?$/,
  /^getAndBitwiseXor(Acquire|Release)?$/,
];

/** Undefined unless the name is that of an access mode. */
export function operationOf(methodName: string): Operation | undefined {
  const index = MODE_NAMES.findIndex((pattern) => pattern.test(methodName));
  return index < 0 ? undefined : index;
}

/** A class whose SITE_METHOD takes the handle and then the arguments of `descriptor`. */
export function varHandleSiteClass(className: string, operation: Operation, descriptor: string): ClassFile {
  const sites = new VarHandleSites(className, false);
  sites.add(SITE_METHOD, operation, descriptor);
  return sites.cls.file;
}

/** Where the library's site of this kind is in LIBRARY_SITES_CLASS. Erasure lets many sites share a method. */
export function librarySiteName(operation: Operation, descriptor: string): string {
  return `access${operation}${protoOf(descriptor).shorty}`;
}

/** Built with the library, from every VarHandle method that it calls, so that no run has to generate these. */
export function librarySitesClass(calls: Iterable<{ name: string; descriptor: string }>): ClassFile {
  const sites = new VarHandleSites(LIBRARY_SITES_CLASS, true);
  const added = new Set<string>();
  for (const { name, descriptor } of calls) {
    const operation = operationOf(name);
    if (operation === undefined || added.has(librarySiteName(operation, descriptor))) continue;
    added.add(librarySiteName(operation, descriptor));
    sites.add(librarySiteName(operation, descriptor), operation, eraseDescriptor(descriptor));
  }
  return sites.cls.file;
}

interface Site {
  readonly operation: Operation;
  readonly coordinates: readonly string[];
  readonly values: readonly string[];
  readonly returnType: string;
  /** Of the coordinates and the values; then the first free one. */
  readonly locals: readonly number[];
}

/** One kind of handle that a site might be given. */
interface Guess {
  readonly kind: Trait;
  readonly isBigEndian: boolean;
  /** The variable's type, erased. */
  readonly type: string;
}

class VarHandleSites {
  readonly cls: GeneratedClass;
  private readonly generalPaths = new Map<string, Call>();

  /** Library code passes holders and values of the right classes, so only what can vary is tested. */
  constructor(
    className: string,
    private readonly isLibrary: boolean,
  ) {
    this.cls = new GeneratedClass(className);
  }

  add(name: string, operation: Operation, descriptor: string): void {
    const { parameters, returnType } = protoOf(descriptor);
    const split = parameters.length - valueCountOf(operation);
    const site: Site = {
      operation,
      coordinates: parameters.slice(0, split),
      values: parameters.slice(split),
      returnType,
      locals: localsOf(parameters, 1),
    };
    const code = new CodeBuilder();
    for (const guess of split < 0 ? [] : guessesFor(site)) {
      const miss = newLabel();
      this.emitGuards(code, site, guess, miss);
      emitAccess(code, site, guess);
      code.place(miss);
    }
    code.load(VAR_HANDLE, 0).loadAll(parameters, 1).int(operation);
    this.generalPath(descriptor)(code).return(returnType);
    this.cls.addStatic(name, methodDescriptor([VAR_HANDLE, ...parameters], returnType), code);
  }

  /** A method of its own, so that the site stays small enough to inline. */
  private generalPath(descriptor: string): Call {
    const known = this.generalPaths.get(descriptor);
    if (known) return known;
    const { parameters, returnType } = protoOf(descriptor);
    const code = new CodeBuilder().load(VAR_HANDLE, 0);
    // An erased site would fail the test of an exact handle, which the site as written passes.
    if (this.isLibrary) code.member(Op.Invokevirtual, VAR_HANDLE_CLASS, "withInvokeBehavior", `()${VAR_HANDLE}`);
    code.load("I", localsOf(parameters, 1)[parameters.length]);
    pushBoxedArguments(this.cls.addMethodType(descriptor)(code), parameters, 1);
    code.member(Op.Invokestatic, ACCESS_CLASS, "invoke", `(${VAR_HANDLE}I${METHOD_TYPE}${OBJECTS})${OBJECT}`);
    const full = methodDescriptor([VAR_HANDLE, ...parameters, "I"], returnType);
    const call = this.cls.addStatic("general", full, returnUnboxed(code, returnType));
    this.generalPaths.set(descriptor, call);
    return call;
  }

  /** Goes to `miss`, or leaves the variable's offset in the first free local. */
  private emitGuards(code: CodeBuilder, site: Site, guess: Guess, miss: Label): void {
    const { operation, coordinates, values, locals } = site;
    const { kind, type } = guess;
    const offset = locals[locals.length - 1];
    const handle = (): CodeBuilder => code.load(VAR_HANDLE, 0);
    const ask = (name: string, descriptor: string): CodeBuilder =>
      code.member(Op.Invokevirtual, VAR_HANDLE_CLASS, name, descriptor);

    const ignored =
      (reads(operation) ? Trait.ReadOnly : 0) |
      (isPlain(operation) ? Trait.View : 0) |
      (this.isLibrary ? Trait.Exact : 0);
    const expected = (type.charCodeAt(0) << Trait.TypeShift) | kind | (guess.isBigEndian ? Trait.BigEndian : 0);
    handle().member(Op.Getfield, VAR_HANDLE_CLASS, "traits", "I");
    if (ignored !== 0) code.int(~ignored).op(Op.Iand);
    code.int(expected).branch(Op.IfIcmpne, miss);

    if (kind === Trait.Array || kind === Trait.Buffer) {
      handle().loadAll(coordinates, 1);
      if (kind === Trait.Buffer) code.int(reads(operation) ? 0 : 1);
      if (kind === Trait.Buffer) ask("bufferOffset", `(${BYTE_BUFFER}IZ)I`);
      else ask("elementOffset", `(${OBJECT}I)I`);
      code.store("I", offset).load("I", offset).branch(Op.Iflt, miss);
    } else {
      if (kind === Trait.InstanceField && this.isLibrary) {
        code.load(OBJECT, 1).branch(Op.Ifnull, miss);
      } else if (kind === Trait.InstanceField) {
        handle().load(OBJECT, 1);
        ask("isHolder", `(${OBJECT})Z`).branch(Op.Ifeq, miss);
      }
      handle().member(Op.Getfield, VAR_HANDLE_CLASS, "offset", "I").store("I", offset);
    }

    if (type !== OBJECT) return;
    values.forEach((_, index) => {
      const local = locals[coordinates.length + index];
      if (kind === Trait.Array && index === values.length - 1) {
        code.load(OBJECT, 1).load(OBJECT, local);
        code.member(Op.Invokestatic, VAR_HANDLE_CLASS, "isElement", `(${OBJECT}${OBJECT})Z`).branch(Op.Ifeq, miss);
      } else if (!this.isLibrary) {
        handle().load(OBJECT, local);
        ask("isValue", `(${OBJECT})Z`).branch(Op.Ifeq, miss);
      }
    });
  }
}

const reads = (operation: Operation): boolean => operation <= Operation.GetOrdered;
const isPlain = (operation: Operation): boolean => operation === Operation.Get || operation === Operation.Set;
const onlyStores = (operation: Operation): boolean => operation === Operation.Set || operation === Operation.SetOrdered;
const compares = (operation: Operation): boolean =>
  operation === Operation.CompareAndSet || operation === Operation.CompareAndExchange;
const valueCountOf = (operation: Operation): number => (reads(operation) ? 0 : compares(operation) ? 2 : 1);

const WIDER: Readonly<Record<string, string>> = { B: "SIJFD", S: "IJFD", C: "IJFD", I: "JFD", J: "FD", F: "D" };

function widens(from: string, to: string): boolean {
  return erase(from) === erase(to) || (!isReferenceType(to) && (WIDER[from]?.includes(to) ?? false));
}

/** Arithmetic on the other types is rare, and left to the general path. */
function handles(operation: Operation, type: string): boolean {
  if (operation >= Operation.Add) return type === "I" || type === "J";
  return !compares(operation) || (type !== "F" && type !== "D");
}

function guessesFor({ operation, coordinates, values, returnType }: Site): Guess[] {
  const givesVariable = !onlyStores(operation) && operation !== Operation.CompareAndSet;
  const mentioned = [...values, ...(givesVariable && returnType !== "V" ? [returnType] : [])].map(erase);
  // An int literal is often meant for a long.
  const types = [...new Set(values.includes("I") ? [...mentioned, "J"] : mentioned)].filter((type) => {
    const result = givesVariable ? type : onlyStores(operation) ? "V" : "Z";
    const fits = values.every((value) => widens(value, type)) && (returnType === "V" || widens(result, returnType));
    return fits && handles(operation, type);
  });

  const [holder, index] = coordinates;
  if (coordinates.length > 2 || (holder && !isReferenceType(holder)) || (index && index !== "I")) return [];
  const kind = holder === BYTE_BUFFER && index ? Trait.Buffer : (coordinates.length as Trait);
  const mayBeView = index !== undefined && isPlain(operation) && [BYTE_BUFFER, "[B", OBJECT].includes(holder);
  return types.flatMap((type) => {
    const orders = mayBeView && "SCIJFD".includes(type) ? [false, true] : [false];
    return orders.map((isBigEndian) => ({ kind, isBigEndian, type }));
  });
}

const RAW_NAMES: Readonly<Record<string, string>> = {
  B: "Byte",
  C: "Char",
  S: "Short",
  I: "Int",
  J: "Long",
  F: "Float",
  D: "Double",
  [OBJECT]: "Ref",
};

/** For int, in the order of `Operation` from Add. The long opcode follows each. */
const UPDATES = [Op.Iadd, Op.Ior, Op.Iand, Op.Ixor];

function emitAccess(code: CodeBuilder, site: Site, { kind, isBigEndian, type }: Guess): void {
  const { operation, coordinates, values, returnType, locals } = site;
  const offset = locals[locals.length - 1];
  const old = offset + 1;
  const stored = type === "Z" ? "B" : type;

  const pushLocation = (): void => {
    if (kind === Trait.StaticField) code.op(Op.AconstNull);
    else code.load(OBJECT, 1);
    if (kind === Trait.Buffer)
      code.member(Op.Invokestatic, VAR_HANDLE_CLASS, "bufferBase", `(${BYTE_BUFFER})${OBJECT}`);
    code.load("I", offset);
  };
  const pushValue = (index: number): CodeBuilder =>
    code.load(values[index], locals[coordinates.length + index]).widen(values[index], type);
  const reorder = (): void => {
    if (isBigEndian) code.member(Op.Invokestatic, ACCESS_CLASS, "reverse", `(${type})${type}`);
  };
  const finish = (succeeded: boolean): void => {
    if (returnType === "V") code.return("V");
    else if (operation === Operation.CompareAndSet) code.int(succeeded ? 1 : 0).return("Z");
    else if (type === OBJECT) code.load(type, old).cast(returnType).return(returnType);
    else code.load(type, old).widen(type, returnType).return(returnType);
  };

  if (!onlyStores(operation)) {
    pushLocation();
    code.member(Op.Invokestatic, "dexheap/vm/Raw", `get${RAW_NAMES[stored]}`, `(${OBJECT}I)${stored}`);
    reorder();
    code.store(type, old);
  }
  if (compares(operation)) {
    const equal = newLabel();
    code.load(type, old);
    pushValue(0);
    if (type === "J") code.op(Op.Lcmp).branch(Op.Ifeq, equal);
    else code.branch(type === OBJECT ? Op.IfAcmpeq : Op.IfIcmpeq, equal);
    finish(false);
    code.place(equal);
  }
  if (!reads(operation)) {
    pushLocation();
    pushValue(values.length - 1);
    if (operation >= Operation.Add)
      code.load(type, old).op(UPDATES[operation - Operation.Add] + (type === "J" ? 1 : 0));
    reorder();
    code.member(Op.Invokestatic, "dexheap/vm/Raw", `put${RAW_NAMES[stored]}`, `(${OBJECT}I${stored})V`);
  }
  finish(true);
}
