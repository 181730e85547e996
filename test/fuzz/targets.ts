// What is fuzzed.

import { strToU8, zipSync } from "fflate";
import { findGrowth, readFootprints, writeFootprints } from "../../src/analysis/growth.ts";
import { readDevice } from "../../src/android/device-file.ts";
import { parseBatch } from "../../src/api/call/batch.ts";
import { disassemble } from "../../src/api/disassemble.ts";
import { parseMethodName, splitMember } from "../../src/api/embed/method-name.ts";
import { readText } from "../../src/api/embed/text-argument.ts";
import { openInput } from "../../src/api/inputs/class-path.ts";
import { librarySource } from "../../src/api/inputs/library-source.ts";
import { inspect, inspectionText } from "../../src/api/memory/inspect.ts";
import { run } from "../../src/api/run.ts";
import { readMapping, sourceNamesOf } from "../../src/api/source-names.ts";
import { parseArgfile } from "../../src/cli/argfile.ts";
import { convertClasses } from "../../src/dexer/convert.ts";
import { treeOf } from "../../src/formats/apk/file-tree.ts";
import { AppManifest, MANIFEST_PATH, RESOURCES_PATH } from "../../src/formats/apk/manifest.ts";
import { ResourceTable } from "../../src/formats/apk/resource-table.ts";
import { signerCertificates } from "../../src/formats/apk/signing-block.ts";
import { readClassFile } from "../../src/formats/classfile/reader.ts";
import { Access } from "../../src/formats/dex/access-flags.ts";
import { u32At } from "../../src/formats/dex/cursor.ts";
import { type ClassDef, DexFile } from "../../src/formats/dex/dex-file.ts";
import type { MethodDef } from "../../src/formats/dex/records.ts";
import { LimitError, UnsupportedError } from "../../src/formats/errors.ts";
import { nodeHost } from "../../src/host/node.ts";
import { analyseMethod } from "../../src/linker/flow/method-code.ts";
import type { ClassFacts, TypeOracle } from "../../src/linker/verifier/oracle.ts";
import { verifyMethod } from "../../src/linker/verifier/verify-method.ts";
import { library } from "../embed/guest.ts";
import { idOf, signed } from "../formats/apk/resource-builder.ts";
import { resealed } from "../formats/dex/sample.ts";
import { JDWP_COMMANDS, JDWP_PACKETS } from "./jdwp.ts";
import { JSON_RPC } from "./json-rpc.ts";
import { GUEST_MESSAGES, SCRIPT_MESSAGES } from "./messages.ts";
import * as seeds from "./seeds.ts";
import { refusal, type Target } from "./target.ts";

const name = "fuzz";
const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

const DEX_HEADER_BYTES = 0x70;
const sizeOfDex = (dex: Uint8Array): number => u32At(dex, 0x20);

/** Repairs the checksum of each file in a container, so that a mutation gets past it. */
function sealed(dex: Uint8Array): Uint8Array {
  for (
    let rest = dex;
    Math.min(rest.length, sizeOfDex(rest)) >= DEX_HEADER_BYTES;
    rest = rest.subarray(sizeOfDex(rest))
  ) {
    resealed(rest.subarray(0, sizeOfDex(rest)));
  }
  return dex;
}

function methodsWithCode(bytes: Uint8Array): [ClassDef, MethodDef][] {
  const dex = new DexFile(name, bytes);
  return Array.from({ length: dex.classCount }, (_, index) => dex.classDef(index)).flatMap((owner) =>
    owner.methods.filter(({ codeOffset }) => codeOffset !== 0).map((method): [ClassDef, MethodDef] => [owner, method]),
  );
}

/** Each code item, from its header to its first handlers. */
function codeRanges(seed: Uint8Array): [number, number][] {
  return methodsWithCode(seed).map(([{ dex }, { codeOffset }]) => {
    const { unitsOffset, unitCount, tryCount } = dex.code(codeOffset);
    return [codeOffset, unitsOffset + 2 * unitCount + 12 * tryCount];
  });
}

const [, resources] = seeds.resourceTables();
const bootClasses = librarySource(library);
const knownFacts = new Map<string, ClassFacts>();

/** The library's classes. The seeds' own count as missing, which the verifier must cope with too. */
const oracle: TypeOracle = {
  lookUp(descriptor) {
    const def = bootClasses.findClass(descriptor);
    if (def && !knownFacts.has(descriptor)) {
      const superclass = def.superclass === undefined ? undefined : oracle.lookUp(def.superclass);
      knownFacts.set(descriptor, { descriptor, superclass, isInterface: (def.accessFlags & Access.Interface) !== 0 });
    }
    return knownFacts.get(descriptor);
  },
};

const verifyAll = (dex: Uint8Array): void => verifyMethods(methodsWithCode(dex));

function verifyMethods(methods: readonly (readonly [ClassDef, MethodDef])[]): void {
  const errors = methods.flatMap(([owner, method]) => {
    const { error, guards } = verifyMethod(owner, method, oracle);
    if (error === undefined) analyseMethod(owner.dex, method, guards);
    return error ?? [];
  });
  if (errors.length > 0) throw refusal(errors[0]);
}

/** What the verifier accepts must run in both tiers without harm to the heap or the host. */
async function execute(bytes: Uint8Array): Promise<void> {
  const host = { ...nodeHost(), writeStdout() {}, writeStderr() {} };
  const options = { host, library, inputs: [{ name, bytes }], mainClass: "Seeds", maxSteps: 100_000, verifyHeap: true };
  try {
    const exitCode = await run({ ...options, heap: { growthLimitBytes: 8 << 20 }, compileThreshold: 2 });
    if (exitCode !== 0) throw refusal("It threw.");
  } catch (error) {
    throw error instanceof LimitError || error instanceof UnsupportedError ? refusal(error.message) : error;
  }
}

export const TARGETS: Readonly<Record<string, Target>> = {
  dex: {
    seeds: seeds.dexFiles,
    read: (bytes) => [...disassemble([{ name, bytes: sealed(bytes) }])],
  },
  verifier: {
    seeds: async () => (await seeds.dexFiles()).filter((dex) => codeRanges(dex).length > 0),
    ranges: codeRanges,
    read: (bytes) => verifyAll(sealed(bytes)),
  },
  "class-file": {
    seeds: seeds.classFiles,
    read: (bytes) => convertClasses([readClassFile(name, bytes)]).dexFiles.forEach(verifyAll),
  },
  "lazy-class": {
    seeds: seeds.classFiles,
    read(bytes) {
      const source = openInput({ name, bytes });
      const owner = source.findClass([...source.classNames()][0]);
      owner?.annotations();
      verifyMethods(
        (owner?.methods ?? []).flatMap((method) => (method.codeOffset === 0 ? [] : [[owner!, method] as const])),
      );
    },
  },
  "run-code": {
    seeds: async () => [await seeds.program()],
    ranges: codeRanges,
    cost: 10,
    read(bytes) {
      verifyAll(sealed(bytes));
      return execute(bytes);
    },
  },
  "run-classes": {
    seeds: async () => [await seeds.program()],
    cost: 100,
    read: (bytes) => execute(sealed(bytes)),
  },
  zip: {
    seeds: seeds.archives,
    read(bytes) {
      const source = openInput({ name, bytes });
      return [
        source.declaredMainClass(),
        source.classNames(),
        [...source.resourceNames()].map((path) => source.resource(path)),
      ];
    },
  },
  "binary-xml": {
    seeds: () => [seeds.manifest()],
    read(bytes) {
      const files = new Map([
        [MANIFEST_PATH, bytes],
        [RESOURCES_PATH, resources],
      ]);
      const manifest = new AppManifest(treeOf(name, files));
      return [manifest.rank, manifest.metaData(), manifest.componentClasses(), manifest.largeHeap(34)];
    },
  },
  resources: {
    seeds: seeds.resourceTables,
    read(bytes) {
      const table = new ResourceTable(name, bytes);
      const locale = { language: "fr", country: "FR" };
      return [
        table.has(idOf(1)),
        table.resolve(idOf(2), 34, locale),
        table.resolve(idOf(0), 9),
        table.identifier("a/b"),
      ];
    },
  },
  "signing-block": {
    seeds: () => [signed(zipSync({}), [1, 2, 3])],
    read: (bytes) => signerCertificates(name, bytes),
  },
  hprof: {
    seeds: seeds.heapDumps,
    read: (bytes) => inspectionText(inspect({ name, bytes }, { tree: true, values: true })),
  },
  log: {
    isText: true,
    seeds: () => seeds.texts(...seeds.LOGS),
    read: (bytes) => inspectionText(inspect({ name, bytes }, { mapping: { name, bytes: strToU8(seeds.MAPPING) } })),
  },
  device: {
    isText: true,
    seeds: () => seeds.texts(...seeds.DEVICE_FILES),
    read: (bytes) => readDevice(name, bytes),
  },
  mapping: {
    isText: true,
    seeds: () => seeds.texts(seeds.MAPPING),
    read(bytes) {
      const mapping = readMapping(name, bytes);
      const names = [mapping.fieldName("a.b", "c"), mapping.methodName("a.b", "d", []), mapping.shrunkClassName("A")];
      return [names, sourceNamesOf(mapping).retrace(seeds.TRACE)];
    },
  },
  "stack-trace": {
    isText: true,
    seeds: () => seeds.texts(seeds.TRACE),
    read: (bytes) => sourceNamesOf(readMapping(name, strToU8(seeds.MAPPING))).retrace(decode(bytes)),
  },
  batch: {
    isText: true,
    seeds: () => seeds.texts(...seeds.BATCHES),
    read: (bytes) => parseBatch(name, bytes, { takesWholeLines: false }),
  },
  "call-words": {
    isText: true,
    seeds: () =>
      seeds.texts("a.B.f(int,String[])", "La/B;->f(I[J)V", "hex:0xff", "base64:q83v", '{"a":[1.5]}', "-0x7fL"),
    read(bytes) {
      for (const type of ["I", "D", "[B"]) readText(decode(bytes), type);
      return decode(bytes).includes(".") && parseMethodName(splitMember(decode(bytes))[1]);
    },
  },
  argfile: {
    isText: true,
    seeds: () => seeds.texts(`# a\n-Xmx48m -cp "a b\\".jar" 'c'd\r\n`),
    read: (bytes) => parseArgfile(name, bytes),
  },
  footprints: {
    isText: true,
    seeds: () => seeds.texts(writeFootprints({ a: { peakBytes: 1, sites: { m: 1 } } })),
    read: (bytes) =>
      findGrowth(readFootprints(name, bytes), { a: { peakBytes: 9, sites: { m: 9 } } }, { share: 0, bytes: 0 }),
  },
  "jdwp-packets": JDWP_PACKETS,
  "jdwp-commands": JDWP_COMMANDS,
  "json-rpc": JSON_RPC,
  "guest-messages": GUEST_MESSAGES,
  "script-messages": SCRIPT_MESSAGES,
};
