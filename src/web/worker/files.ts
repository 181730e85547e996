// Reads the files that were dropped together, and sorts them by what they are for.

import type { InputFile } from "../../api/inputs/input.ts";
import { isHeapDump } from "../../api/memory/inspect.ts";
import { chooseEntry } from "../../api/memory/zipped-dump.ts";
import { isZip, ZipArchive } from "../../formats/apk/zip.ts";
import { sourceOfBytes } from "../../formats/byte-source.ts";
import { InputError } from "../../formats/errors.ts";
import { MAX_FILE_BYTES } from "../../formats/limits.ts";
import { isText } from "../../formats/text-lines.ts";

export interface SortedFiles {
  /** The class path. */
  readonly code: InputFile[];
  readonly mapping: InputFile | undefined;
  /** Beside code, what the program may read. Without code, the dumps or the log to inspect, oldest first. */
  readonly data: InputFile[];
}

const CODE_MAGIC = ["dex\n", "\xca\xfe\xba\xbe"];
const GZIP_MAGIC = "\x1f\x8b";
/** A file that was meant as code is taken as code, so that the message about it says what is wrong with it. */
const CODE_NAME = /\.(apk|aab|aar|dex|odex|vdex|jar|class|java|kt|smali)$/i;
const MAPPING_NAME = /mapping.*\.txt$|\.map$/i;

const magicOf = ({ bytes }: InputFile): string => String.fromCharCode(...bytes.subarray(0, 4));

function isCode(file: InputFile): boolean {
  if (CODE_NAME.test(file.name) || CODE_MAGIC.includes(magicOf(file))) return true;
  return isZip(file.bytes) && new ZipArchive(file.name, file.bytes).names().some((name) => /\.(dex|class)$/.test(name));
}

export async function sortFiles(dropped: readonly File[]): Promise<SortedFiles> {
  const files = await Promise.all(dropped.map(read));
  const code = files.filter(isCode);
  const mapping = files.find(({ name }) => MAPPING_NAME.test(name));
  const others = files.filter((file) => file !== mapping && !code.includes(file));
  if (code.length > 0) return { code, mapping, data: others };
  const data = await Promise.all(others.sort((a, b) => a.lastModified - b.lastModified).map(unpack));
  checkInspectable(data, mapping);
  return { code, mapping, data };
}

/** Whole, even a dump: it is read at random, and each piece of a file costs a browser a trip to another process. */
async function read(file: File): Promise<InputFile & Pick<File, "lastModified">> {
  const { name, lastModified, size } = file;
  if (size > MAX_FILE_BYTES) {
    throw new InputError("file-too-large", {
      problem: `${name} is 2 GiB or larger, which is too much for a page.`,
      remedy: "For a heap dump of this size, use the command dexheap inspect.",
    });
  }
  try {
    return { name, lastModified, bytes: new Uint8Array(await file.arrayBuffer()) };
  } catch {
    throw new InputError("cannot-read", {
      problem: `Cannot read ${name}: it is a folder, or it has changed since it was dropped.`,
      remedy: "Drop the file again. Pack a folder of classes as a jar first.",
    });
  }
}

async function unpack(file: InputFile): Promise<InputFile> {
  if (magicOf(file).startsWith(GZIP_MAGIC)) return gunzip(file);
  if (!isZip(file.bytes)) return file;
  const archive = new ZipArchive(file.name, file.bytes);
  const entry = chooseEntry(file.name, archive.names());
  return { name: `${file.name}!${entry}`, bytes: archive.read(entry)! };
}

async function gunzip({ name, bytes }: InputFile): Promise<InputFile> {
  let sizeBytes = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      sizeBytes += chunk.length;
      if (sizeBytes > MAX_FILE_BYTES) output.error();
      else output.enqueue(chunk);
    },
  });
  try {
    const stream = new Response(bytes as BodyInit).body!.pipeThrough(new DecompressionStream("gzip"));
    return { name, bytes: new Uint8Array(await new Response(stream.pipeThrough(bounded)).arrayBuffer()) };
  } catch {
    throw new InputError("bad-compression", {
      problem: `${name} cannot be unpacked: it is damaged, or holds 2 GiB or more.`,
      remedy: "The command dexheap inspect reads larger files, and those that were cut short.",
    });
  }
}

function checkInspectable(files: readonly InputFile[], mapping: InputFile | undefined): void {
  const refusal = (problem: string, remedy: string): InputError => new InputError("usage", { problem, remedy });
  if (files.length === 0)
    throw refusal(`${mapping?.name} is a mapping.`, "Drop it together with its APK, dump or log.");
  const sources = files.map(({ name, bytes }) => sourceOfBytes(name, bytes));
  const foreign = sources.find((source) => !isHeapDump(source) && !isText(source));
  if (foreign) {
    throw refusal(
      `${foreign.name} is not a program, a heap dump or a log.`,
      "Drop an .apk, .dex, .jar, .aar or .class file, an .hprof file, or the output of `adb logcat -d`.",
    );
  }
  if (files.length > 2) {
    throw refusal(`None of these ${files.length} files is a program.`, "Drop one log, or one or two heap dumps.");
  }
}
