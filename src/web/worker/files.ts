// Sorts the files that were dropped together by what they are for.

import type { InputFile } from "../../api/inputs/input.ts";
import { isHeapDump } from "../../api/memory/inspect.ts";
import { type ByteSource, headOf } from "../../formats/byte-source.ts";
import { InputError } from "../../formats/errors.ts";
import { MAX_FILE_BYTES } from "../../formats/limits.ts";
import { isText } from "../../formats/text-lines.ts";

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

export interface SortedFiles {
  /** The class path. */
  readonly code: ByteSource[];
  readonly mapping: ByteSource | undefined;
  /** Beside code, what the program may read. Without code, the dumps or the log to inspect, oldest first. */
  readonly data: ByteSource[];
}

const CODE_MAGIC = ["dex\n", "PK\x03\x04", "\xca\xfe\xba\xbe"];
/** A file that was meant as code is taken as code, so that the message about it says what is wrong with it. */
const CODE_NAME = /\.(apk|aab|aar|dex|odex|vdex|jar|class|java|kt|smali)$/i;
const MAPPING_NAME = /mapping.*\.txt$|\.map$/i;

const magicOf = (source: ByteSource): string => String.fromCharCode(...headOf(source, 4));

export async function sortFiles(files: readonly File[]): Promise<SortedFiles> {
  const isCode = (source: ByteSource): boolean => CODE_NAME.test(source.name) || CODE_MAGIC.includes(magicOf(source));
  const mapping = files.find(({ name }) => MAPPING_NAME.test(name));
  const others = files.filter((file) => file !== mapping);
  const sources = others.map((file) => sourceOf(file.name, file));
  const code = sources.filter(isCode);
  const sorted = { code, mapping: mapping && sourceOf(mapping.name, mapping) };
  if (code.length > 0) return { ...sorted, data: sources.filter((source) => !code.includes(source)) };
  const data = await Promise.all(others.toSorted((a, b) => a.lastModified - b.lastModified).map(unpacked));
  checkInspectable(data, mapping);
  return { ...sorted, data };
}

function checkInspectable(sources: readonly ByteSource[], mapping: File | undefined): void {
  const refusal = (problem: string, remedy: string): InputError => new InputError("usage", { problem, remedy });
  if (sources.length === 0)
    throw refusal(`${mapping?.name} is a mapping.`, "Drop it together with its APK, dump or log.");
  const foreign = sources.find((source) => !isHeapDump(source) && !isText(source));
  if (foreign) {
    throw refusal(
      `${foreign.name} is not a program, a heap dump or a log.`,
      "Drop an .apk, .dex, .jar, .aar or .class file, an .hprof file, or the output of `adb logcat -d`.",
    );
  }
  if (sources.length > 2) {
    throw refusal(`None of these ${sources.length} files is a program.`, "Drop one log, or one or two heap dumps.");
  }
}

/** Read in pieces, so that a dump stays on disk. */
function sourceOf(name: string, blob: Blob): ByteSource {
  const read = (into: Uint8Array, position: number): void => {
    try {
      into.set(new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(position, position + into.length))));
    } catch {
      throw new InputError("cannot-read", {
        problem: `Cannot read ${name}: it is a folder, or it has changed since it was dropped.`,
        remedy: "Drop the file again. Pack a folder of classes as a jar first.",
      });
    }
  };
  return { name, sizeBytes: blob.size, read };
}

async function unpacked(file: File): Promise<ByteSource> {
  const source = sourceOf(file.name, file);
  if (!magicOf(source).startsWith("\x1f\x8b")) return source;
  let sizeBytes = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      sizeBytes += chunk.length;
      if (sizeBytes > MAX_FILE_BYTES) output.error();
      else output.enqueue(chunk);
    },
  });
  try {
    const stream = file.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(bounded);
    return sourceOf(file.name, await new Response(stream).blob());
  } catch {
    throw new InputError("bad-compression", {
      problem: `${file.name} cannot be unpacked: it is damaged, or too large for this browser.`,
      remedy: "Unpack it with gunzip, and drop the result.",
    });
  }
}

export function readWhole(source: ByteSource): InputFile {
  if (source.sizeBytes <= MAX_FILE_BYTES) return { name: source.name, bytes: headOf(source, source.sizeBytes) };
  throw new InputError("file-too-large", {
    problem: `${source.name} is 2 GiB or larger.`,
    remedy: "A program and the files that it reads must each be below 2 GiB.",
  });
}
