import { type Code, Link, Local, NOTHING, unsigned, type ValueType } from "./code.ts";
import { END, Encoder } from "./encoder.ts";
import { i32 } from "./instructions.ts";
import { MEMORY_IMPORT } from "./link.ts";

export interface Signature {
  readonly parameters: readonly ValueType[];
  readonly result?: ValueType | undefined;
}

export interface EncodedBody {
  readonly bytes: Uint8Array;
  readonly hints: readonly number[];
}

export class WasmFunction {
  readonly parameters: readonly Local[];
  readonly locals: ValueType[] = [];
  body: Code = NOTHING;
  /** If set, it stands for `locals` and `body`. */
  encoded: EncodedBody | undefined = undefined;

  constructor(
    readonly index: number,
    readonly name: string,
    readonly signature: Signature,
  ) {
    this.parameters = signature.parameters.map((type, position) => new Local(position, type));
  }

  local(type: ValueType): Local {
    return new Local(this.parameters.length + this.locals.push(type) - 1, type);
  }

  call(...operands: Code[]): Code {
    return [operands, 0x10, unsigned(this.index)];
  }

  /** As `call`, for a caller that may move to another module. The link's subject is this function. */
  linkedCall(...operands: Code[]): Code {
    return [operands, 0x10, new Link(this.index, false, this)];
  }

  /** Finishes the body in a form that another module can take, once its links are set. */
  encodeForLinking(): Encoder {
    const encoded = encodeBody(this, true);
    this.encoded = encoded;
    return encoded;
  }
}

export const PREAMBLE: Code = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

export const enum Section {
  Custom = 0,
  Type = 1,
  Import = 2,
  Function = 3,
  Export = 7,
  Element = 9,
  Code = 10,
  Data = 11,
}

/** Builds a module that imports `env.memory`, the functions it asks for and, if it calls through one, `env.table`. */
export class ModuleBuilder {
  private readonly signatures: Signature[] = [];
  private readonly signatureIndices = new Map<string, number>();
  private readonly imported: WasmFunction[] = [];
  private readonly defined: WasmFunction[] = [];
  private readonly exported: [name: string, target: WasmFunction][] = [];
  private readonly placed: [firstSlot: number, targets: readonly WasmFunction[]][] = [];
  private usesTable = false;

  /** Names are for profilers, and cost bytes. */
  constructor(private readonly options = { hasNames: true }) {}

  importFunction(name: string, signature: Signature): WasmFunction {
    if (this.defined.length > 0) throw new Error("Imports are numbered first, so they must be declared first.");
    const declared = new WasmFunction(this.imported.length, name, signature);
    this.imported.push(declared);
    return declared;
  }

  /** Declares a function, whose `body` the caller then sets. Profilers show `name`. */
  addFunction(name: string, signature: Signature): WasmFunction {
    const declared = new WasmFunction(this.imported.length + this.defined.length, name, signature);
    this.defined.push(declared);
    return declared;
  }

  exportFunction(target: WasmFunction, name: string = target.name): void {
    this.exported.push([name, target]);
  }

  /** Instantiating puts these in the table, which costs far less than exporting them. */
  placeInTable(firstSlot: number, targets: readonly WasmFunction[]): void {
    this.usesTable = true;
    this.placed.push([firstSlot, targets]);
  }

  /** The type's index is a link, whose subject is the signature. */
  callIndirect(signature: Signature, slot: Code, operands: Code): Code {
    return [operands, slot, 0x11, new Link(this.indirectType(signature), false, signature), 0];
  }

  indirectType(signature: Signature): number {
    this.usesTable = true;
    return this.signatureIndex(signature);
  }

  encode(): Uint8Array<ArrayBuffer> {
    for (const { signature } of [...this.imported, ...this.defined]) this.signatureIndex(signature);
    const bodies = this.defined.map((owner) => ({ owner, encoded: owner.encoded ?? encodeBody(owner, false) }));
    const out = new Encoder();
    out.code(PREAMBLE);
    out.section(Section.Type, (s) => s.list(this.signatures, (signature) => encodeSignature(s, signature)));
    out.section(Section.Import, (s) => this.encodeImports(s));
    out.section(Section.Function, (s) => s.list(this.defined, (f) => s.unsigned(this.signatureIndex(f.signature))));
    out.section(Section.Export, (s) =>
      s.list(this.exported, ([name, target]) => {
        s.name(name);
        s.code([0x00, unsigned(target.index)]);
      }),
    );
    if (this.placed.length > 0) out.section(Section.Element, (s) => this.encodeElements(s));
    out.section(Section.Custom, (s) => {
      s.name("metadata.code.branch_hint");
      s.list(bodies, ({ owner, encoded: { hints } }) => {
        s.unsigned(owner.index);
        s.unsigned(hints.length / 2);
        for (let at = 0; at < hints.length; at += 2) {
          s.unsigned(hints[at]);
          s.byte(1);
          s.byte(hints[at + 1]);
        }
      });
    });
    out.section(Section.Code, (s) => s.list(bodies, ({ encoded }) => s.sized(encoded.bytes)));
    if (this.options.hasNames) out.section(Section.Custom, (s) => this.encodeNames(s));
    return out.bytes;
  }

  private signatureIndex(signature: Signature): number {
    const key = `${signature.parameters}:${signature.result}`;
    const index = this.signatureIndices.get(key) ?? this.signatures.push(signature) - 1;
    this.signatureIndices.set(key, index);
    return index;
  }

  private encodeImports(out: Encoder): void {
    const imports = this.imported.map((f): [string, Code] => [
      f.name,
      [0x00, unsigned(this.signatureIndex(f.signature))],
    ]);
    if (this.usesTable) imports.push(["table", [0x01, 0x70, 0x00, 0]]);
    imports.push(["memory", MEMORY_IMPORT]);
    out.list(imports, ([name, description]) => {
      out.name("env");
      out.name(name);
      out.code(description);
    });
  }

  private encodeElements(out: Encoder): void {
    out.list(this.placed, ([firstSlot, targets]) => {
      out.code([0, i32.const(firstSlot), END]);
      out.list(targets, ({ index }) => out.unsigned(index));
    });
  }

  private encodeNames(out: Encoder): void {
    const functionNames = 1;
    out.name("name");
    out.section(functionNames, (s) =>
      s.list(this.defined, ({ index, name }) => {
        s.unsigned(index);
        s.name(name);
      }),
    );
  }
}

function encodeSignature(out: Encoder, { parameters, result }: Signature): void {
  out.code([0x60, unsigned(parameters.length), parameters, result === undefined ? 0 : [1, result]]);
}

function encodeBody({ locals, body }: WasmFunction, keepsLinks: boolean): Encoder {
  const out = new Encoder(keepsLinks);
  out.list(locals, (type) => out.code([1, type]));
  out.code([body, END]);
  return out;
}
