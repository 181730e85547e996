import { classNameOf, descriptorOf, isReferenceType, slotsOf } from "./descriptors.ts";
import { Op } from "./jvm-opcodes.ts";
import {
  type ClassFile,
  type Code,
  type Constant,
  type ExceptionHandler,
  type Instruction,
  instruction,
  type Label,
  type Method,
} from "./model.ts";

const WRAPPERS: Readonly<Record<string, { className: string; primitiveName: string }>> = {
  Z: { className: "java/lang/Boolean", primitiveName: "boolean" },
  B: { className: "java/lang/Byte", primitiveName: "byte" },
  C: { className: "java/lang/Character", primitiveName: "char" },
  S: { className: "java/lang/Short", primitiveName: "short" },
  I: { className: "java/lang/Integer", primitiveName: "int" },
  J: { className: "java/lang/Long", primitiveName: "long" },
  F: { className: "java/lang/Float", primitiveName: "float" },
  D: { className: "java/lang/Double", primitiveName: "double" },
  V: { className: "java/lang/Void", primitiveName: "void" },
};

/** The class that boxes a primitive type. */
export function wrapperOf(primitive: string): string {
  return WRAPPERS[primitive].className;
}

/** The primitive type that a descriptor boxes, if it does. */
export function primitiveOf(descriptor: string): string | undefined {
  return Object.keys(WRAPPERS).find((primitive) => descriptorOf(wrapperOf(primitive)) === descriptor);
}

/** A type's position in the int, long, float, double, reference order of the typed opcode families. */
function familyOffset(descriptor: string): number {
  return isReferenceType(descriptor) ? 4 : Math.max(0, "IJFD".indexOf(descriptor));
}

const WIDENINGS: Readonly<Record<string, Op>> = {
  IJ: Op.I2l,
  IF: Op.I2f,
  ID: Op.I2d,
  JF: Op.L2f,
  JD: Op.L2d,
  FD: Op.F2d,
};

/** Writes stack code for generated methods. A parameter named `type` is a descriptor; class names are internal. */
export class CodeBuilder {
  private readonly instructions: Instruction[] = [];
  private readonly handlers: ExceptionHandler[] = [];

  op(op: Op, operands?: Partial<Instruction>): this {
    this.instructions.push(instruction(op, operands));
    return this;
  }

  place(label: Label): this {
    this.instructions.push(label);
    return this;
  }

  get size(): number {
    return this.instructions.length;
  }

  /** Gives a source line to the instructions added since the builder had `size` of them. */
  setLineFrom(size: number, line: number): void {
    for (const added of this.instructions.slice(size)) added.line = line;
  }

  branch(op: Op, target: Label): this {
    return this.op(op, { target });
  }

  catch(handler: ExceptionHandler): this {
    this.handlers.push(handler);
    return this;
  }

  load(type: string, local: number): this {
    return this.op(Op.Iload + familyOffset(type), { local });
  }

  /** Loads consecutive locals, calling `afterEach` with each on top of the stack. */
  loadAll(types: readonly string[], firstLocal: number, afterEach?: (type: string, index: number) => void): this {
    let local = firstLocal;
    types.forEach((type, index) => {
      this.load(type, local);
      afterEach?.(type, index);
      local += slotsOf(type);
    });
    return this;
  }

  store(type: string, local: number): this {
    return this.op(Op.Istore + familyOffset(type), { local });
  }

  return(type: string): this {
    return this.op(type === "V" ? Op.Return : Op.Ireturn + familyOffset(type));
  }

  pop(type: string): this {
    return type === "V" ? this : this.op(slotsOf(type) === 2 ? Op.Pop2 : Op.Pop);
  }

  /** Pushes a copy of the value that has `count` values above it. */
  pick(count: number): this {
    return this.op(Op.Pick, { count });
  }

  /** Drops the `count` values under the top one. */
  slide(count: number): this {
    return this.op(Op.Slide, { count });
  }

  constant(constant: Constant): this {
    return this.op(Op.Ldc, { constant });
  }

  int(value: number): this {
    return this.constant({ kind: "int", value });
  }

  string(value: string): this {
    return this.constant({ kind: "string", value });
  }

  /** Pushes the `Class` of any type, primitives and void included. */
  classLiteral(type: string): this {
    if (isReferenceType(type)) return this.constant({ kind: "class", value: classNameOf(type) });
    return this.member(Op.Getstatic, wrapperOf(type), "TYPE", "Ljava/lang/Class;");
  }

  /** A field access or an invocation. */
  member(op: Op, owner: string, name: string, descriptor: string): this {
    return this.op(op, { member: { owner, name, descriptor, ownerIsInterface: op === Op.Invokeinterface } });
  }

  /** Pushes two references to a new object: one for its constructor and one to keep. */
  allocate(className: string): this {
    return this.op(Op.New, { type: className }).op(Op.Dup);
  }

  /** Pushes an array of references or ints; `pushElement` pushes each element. */
  array(elementType: string, length: number, pushElement: (index: number) => void): this {
    this.int(length).op(Op.Newarray, { type: `[${elementType}` });
    for (let index = 0; index < length; index++) {
      this.op(Op.Dup).int(index);
      pushElement(index);
      this.op(elementType === "I" ? Op.Iastore : Op.Aastore);
    }
    return this;
  }

  throwNew(className: string, message: string): this {
    this.allocate(className).string(message);
    return this.member(Op.Invokespecial, className, "<init>", "(Ljava/lang/String;)V").op(Op.Athrow);
  }

  cast(type: string): this {
    return type === "Ljava/lang/Object;" ? this : this.op(Op.Checkcast, { type: classNameOf(type) });
  }

  /** Boxes a primitive, and leaves a reference alone. */
  box(type: string): this {
    if (isReferenceType(type)) return this;
    const wrapper = wrapperOf(type);
    return this.member(Op.Invokestatic, wrapper, "valueOf", `(${type})L${wrapper};`);
  }

  /** Turns an `Object` into `type`: a cast, and for a primitive an unboxing of `boxClass`. */
  unbox(type: string, boxClass?: string): this {
    if (isReferenceType(type)) return this.cast(type);
    const owner = boxClass ?? wrapperOf(type);
    this.cast(descriptorOf(owner));
    return this.member(Op.Invokevirtual, owner, `${WRAPPERS[type].primitiveName}Value`, `()${type}`);
  }

  /** A widening primitive conversion; nothing where the representation stays the same. */
  widen(from: string, to: string): this {
    const op = WIDENINGS[("BCS".includes(from) ? "I" : from) + to];
    return op === undefined ? this : this.op(op);
  }

  build(): Code {
    return { instructions: this.instructions, handlers: this.handlers };
  }
}

export function newMethod(accessFlags: number, name: string, descriptor: string, code: CodeBuilder): Method {
  return { accessFlags, name, descriptor, annotations: [], code: code.build() };
}

const JAVA_17 = 61;

export function newClass(accessFlags: number, name: string, superName = "java/lang/Object"): ClassFile {
  return { version: JAVA_17, accessFlags, name, superName, interfaces: [], fields: [], methods: [], annotations: [] };
}
