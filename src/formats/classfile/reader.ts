import { Access } from "../dex/access-flags.ts";
import { InputError } from "../errors.ts";
import { ClassInput } from "./class-input.ts";
import { ConstantPool } from "./constant-pool.ts";
import type { ClassFile, Code, Field, Method, RecordComponent } from "./model.ts";
import { readAnnotations, readElementValue } from "./read-annotations.ts";
import { readCode } from "./read-code.ts";

const MAGIC = 0xcafebabe | 0;
const OLDEST_VERSION = 45;
const NEWEST_VERSION = 65;
/** A class file version minus this is the Java release. */
const RELEASE_OFFSET = 44;

/** `name` is what error messages call the file. Method bodies are decoded, and so checked, on first use. */
export function readClassFile(name: string, bytes: Uint8Array): ClassFile {
  // A Node Buffer's `subarray` is several times slower than the plain one.
  const input = new ClassInput(name, new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
  if (bytes.length < 4 || input.s4() !== MAGIC) {
    throw new InputError("class-foreign", {
      problem: `${name} is not a class file: it does not start with CAFEBABE.`,
      remedy: "Pass a file that a Java or Kotlin compiler wrote.",
    });
  }
  input.skip(2);
  const version = input.u2();
  if (version < OLDEST_VERSION) input.fail(`its version is ${version}`);
  if (version > NEWEST_VERSION) {
    const newest = NEWEST_VERSION - RELEASE_OFFSET;
    throw new InputError("class-version", {
      problem: `${name} has class file version ${version} (Java ${version - RELEASE_OFFSET}); the newest supported is ${NEWEST_VERSION} (Java ${newest}).`,
      remedy: `Compile it with --release ${newest} or lower.`,
    });
  }
  return new ClassReader(input).read(version);
}

interface ReadMethod extends Method {
  /** A function until `code` is first read. */
  body: Code | undefined | (() => Code);
}

/** An own property, so that `{...method}` copies it. Methods have one shape only if they share its accessors. */
const CODE_DECODED_ON_USE: PropertyDescriptor & ThisType<ReadMethod> = {
  enumerable: true,
  get(): Code | undefined {
    if (typeof this.body === "function") this.body = this.body();
    return this.body;
  },
  set(replacement: Code | undefined): void {
    this.body = replacement;
  },
};

class ClassReader {
  private readonly pool: ConstantPool;
  private codeBytes = 0;

  constructor(private readonly input: ClassInput) {
    this.pool = new ConstantPool(input);
  }

  read(version: number): ClassFile {
    const { input, pool } = this;
    const cls: ClassFile = {
      version,
      accessFlags: input.u2(),
      name: pool.className(input.u2()),
      superName: pool.optionalClassName(input.u2()),
      interfaces: this.classNames(input),
      fields: input.list(() => this.field()),
      methods: input.list(() => this.method()),
      annotations: [],
    };
    if (cls.name.startsWith("[")) input.fail(`it defines the array class ${cls.name}`);
    this.attributes(input, cls, (name, body) => this.classAttribute(cls, name, body));
    if (input.position < input.end) input.fail(`${input.end - input.position} bytes follow its end`);
    cls.stored = { fileName: input.name, poolBytes: pool.sizeBytes, codeBytes: this.codeBytes };
    return cls;
  }

  private classNames(input: ClassInput): string[] {
    return input.list(() => this.pool.className(input.u2()));
  }

  /** Reads the attributes that everything can have into `owner`, and hands the others to `readOther`. */
  private attributes(
    input: ClassInput,
    owner: Pick<Field, "annotations" | "signature"> & { accessFlags?: number },
    readOther?: (name: string, body: ClassInput) => void,
  ): void {
    for (let count = input.u2(); count > 0; count--) {
      const name = this.pool.utf8(input.u2());
      const body = input.take(input.s4());
      if (name === "Signature") {
        owner.signature = this.pool.utf8(body.u2());
      } else if (name === "Synthetic" && owner.accessFlags !== undefined) {
        owner.accessFlags |= Access.Synthetic;
      } else if (name === "RuntimeVisibleAnnotations" || name === "RuntimeInvisibleAnnotations") {
        owner.annotations.push(...readAnnotations(body, this.pool, name === "RuntimeVisibleAnnotations"));
      } else {
        readOther?.(name, body);
      }
    }
  }

  private field(): Field {
    const { input, pool } = this;
    const field: Field = {
      accessFlags: input.u2(),
      name: pool.utf8(input.u2()),
      descriptor: pool.descriptor(input.u2(), "field"),
      annotations: [],
    };
    this.attributes(input, field, (name, body) => {
      if (name === "ConstantValue") field.constantValue = pool.constant(body.u2());
    });
    return field;
  }

  private method(): Method {
    const { input, pool } = this;
    const method = {
      accessFlags: input.u2(),
      name: pool.utf8(input.u2()),
      descriptor: pool.descriptor(input.u2(), "method"),
      annotations: [] as Method["annotations"],
      signature: undefined,
      exceptions: undefined,
      parameterAnnotations: undefined,
      body: undefined,
    } as ReadMethod;
    Object.defineProperty(method, "code", CODE_DECODED_ON_USE);
    this.attributes(input, method, (name, body) => this.methodAttribute(method, name, body));
    return method;
  }

  private methodAttribute(method: ReadMethod, name: string, body: ClassInput): void {
    const { pool } = this;
    switch (name) {
      case "Code": {
        const start = body.skip(4);
        this.codeBytes += body.s4();
        method.body = () => readCode(new ClassInput(body.name, body.bytes, start, body.end), pool);
        break;
      }
      case "Exceptions":
        method.exceptions = this.classNames(body);
        break;
      case "AnnotationDefault":
        method.annotationDefault = readElementValue(body, pool);
        break;
      case "MethodParameters":
        method.parameters = body.list(
          () => ({ name: pool.optionalUtf8(body.u2()), accessFlags: body.u2() }),
          body.u1(),
        );
        break;
      case "RuntimeVisibleParameterAnnotations":
      case "RuntimeInvisibleParameterAnnotations": {
        const visible = name === "RuntimeVisibleParameterAnnotations";
        const merged = method.parameterAnnotations ?? [];
        for (let index = 0, count = body.u1(); index < count; index++) {
          merged[index] = [...(merged[index] ?? []), ...readAnnotations(body, pool, visible)];
        }
        method.parameterAnnotations = merged;
        break;
      }
    }
  }

  private classAttribute(cls: ClassFile, name: string, body: ClassInput): void {
    const { pool } = this;
    switch (name) {
      case "SourceFile":
        cls.sourceFile = pool.utf8(body.u2());
        break;
      case "SourceDebugExtension":
        cls.debugExtension = body.bytes.subarray(body.position, body.end);
        break;
      case "InnerClasses":
        cls.innerClasses = body.list(() => ({
          name: pool.className(body.u2()),
          outerName: pool.optionalClassName(body.u2()),
          simpleName: pool.optionalUtf8(body.u2()),
          accessFlags: body.u2(),
        }));
        break;
      case "EnclosingMethod": {
        const owner = pool.className(body.u2());
        const index = body.u2();
        const method = index === 0 ? undefined : pool.nameAndType(index, "method");
        cls.enclosingMethod = { owner, name: method?.name, descriptor: method?.descriptor };
        break;
      }
      case "NestHost":
        cls.nestHost = pool.className(body.u2());
        break;
      case "NestMembers":
        cls.nestMembers = this.classNames(body);
        break;
      case "PermittedSubclasses":
        cls.permittedSubclasses = this.classNames(body);
        break;
      case "Record":
        cls.recordComponents = body.list(() => this.recordComponent(body));
        break;
      case "BootstrapMethods":
        pool.bootstrapMethods = body.list(() => ({ handle: body.u2(), arguments: body.list(() => body.u2()) }));
        break;
    }
  }

  private recordComponent(input: ClassInput): RecordComponent {
    const name = this.pool.utf8(input.u2());
    const component = { name, descriptor: this.pool.descriptor(input.u2(), "field"), annotations: [] };
    this.attributes(input, component);
    return component;
  }
}
