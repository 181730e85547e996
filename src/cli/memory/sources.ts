// Opens a file that may be larger than memory. One that cannot be read at random, because it is a pipe or is
// compressed, is first streamed into a temporary file.

import { join } from "node:path";
import { isHeapDump } from "../../api/memory/inspect.ts";
import { chooseEntry } from "../../api/memory/zipped-dump.ts";
import { isZip, ZipArchive } from "../../formats/apk/zip.ts";
import { type ByteSource, headOf } from "../../formats/byte-source.ts";
import { InputError } from "../../formats/errors.ts";
import { MAX_DUMP_BYTES, MAX_FILE_BYTES, MAX_LOG_BYTES } from "../../formats/limits.ts";
import { nodeHost } from "../../host/node.ts";
import { fs, loadOs, loadStream, loadZlib } from "../builtins.ts";
import { attempt, CHUNK_BYTES, chunksOf } from "../files.ts";
import { printWarnings } from "../terminal.ts";

const STDIN_OPERAND = "-";

export async function openSource(path: string): Promise<ByteSource> {
  const source =
    path === STDIN_OPERAND ? await spool("standard input", chunksOf(nodeHost().readStdin)) : await openPath(path);
  const head = headOf(source, 4);
  if (head[0] === 0x1f && head[1] === 0x8b) return inflate(source.name, chunksOfSource(source), "createGunzip");
  return isZip(head) ? unzip(source) : source;
}

/** The descriptor stays open until the process ends. */
async function openPath(path: string): Promise<ByteSource> {
  const descriptor = attempt("read", path, () => fs.openSync(path, "r"));
  const stats = fs.fstatSync(descriptor);
  if (stats.isFile()) return sourceOfDescriptor(path, descriptor);
  if (stats.isCharacterDevice()) {
    throw new InputError("cannot-read", {
      problem: `${path} is a device.`,
      remedy: "Pass a file, or - for standard input.",
    });
  }
  return spool(
    path,
    chunksOf((into) => attempt("read", path, () => fs.readSync(descriptor, into))),
  );
}

function sourceOfDescriptor(name: string, descriptor: number): ByteSource {
  const read = (into: Uint8Array, position: number): void => {
    for (let done = 0; done < into.length; ) {
      const count = attempt("read", name, () =>
        fs.readSync(descriptor, into, done, into.length - done, position + done),
      );
      if (count === 0)
        throw new InputError("cannot-read", {
          problem: `${name} shrank while it was being read.`,
          remedy: "Wait until it is fully written.",
        });
      done += count;
    }
  };
  return { name, sizeBytes: fs.fstatSync(descriptor).size, read };
}

function* chunksOfSource(source: ByteSource): Generator<Uint8Array> {
  for (let position = 0; position < source.sizeBytes; position += CHUNK_BYTES) {
    const chunk = new Uint8Array(Math.min(CHUNK_BYTES, source.sizeBytes - position));
    source.read(chunk, position);
    yield chunk;
  }
}

/** The file loses its name at once, so nobody else can read it and nothing is left however the process ends. */
async function spool(name: string, chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<ByteSource> {
  const path = join(loadOs().tmpdir(), `dexheap-${process.pid}-${process.hrtime.bigint()}`);
  const descriptor = attempt("write", path, () => fs.openSync(path, "wx+", 0o600));
  fs.rmSync(path);
  let sizeBytes = 0;
  for await (const chunk of chunks) {
    attempt("write", path, () => fs.writeFileSync(descriptor, chunk));
    sizeBytes += chunk.length;
    if (sizeBytes > MAX_LOG_BYTES && (sizeBytes > MAX_DUMP_BYTES || !isHeapDump(sourceOfDescriptor(name, descriptor))))
      throw tooLarge(name);
  }
  return sourceOfDescriptor(name, descriptor);
}

const tooLarge = (name: string): InputError =>
  new InputError("file-too-large", {
    problem: `${name} is too large: the limits are 16 GiB for a dump and 2 GiB for a log or a zip file.`,
    remedy: "Pass a smaller one, or unpack the archive first.",
  });

/** A stream that ends early gives what it has, so that a dump cut short in transit can still be read. */
async function inflate(
  name: string,
  chunks: Iterable<Uint8Array>,
  create: "createGunzip" | "createInflateRaw",
): Promise<ByteSource> {
  const inflater = loadZlib()[create]({ chunkSize: CHUNK_BYTES });
  async function* untilEnd(): AsyncGenerator<Uint8Array> {
    try {
      yield* loadStream().pipeline(chunks, inflater, () => {});
    } catch (error) {
      if (error instanceof InputError) throw error;
      if ((error as NodeJS.ErrnoException).code === "Z_BUF_ERROR")
        return printWarnings([`${name} is cut short; reading what is there.`]);
      throw new InputError("bad-compression", {
        problem: `${name} cannot be unpacked: ${(error as Error).message}.`,
        remedy: "Copy it again.",
      });
    }
  }
  return spool(name, untilEnd());
}

async function unzip(source: ByteSource): Promise<ByteSource> {
  if (source.sizeBytes > MAX_FILE_BYTES) throw tooLarge(source.name);
  const archive = new ZipArchive(source.name, headOf(source, source.sizeBytes));
  const entry = chooseEntry(source.name, archive.names());
  const name = `${source.name}!${entry}`;
  const { stored, sizeBytes, isDeflated } = archive.packed(entry)!;
  if (sizeBytes > MAX_DUMP_BYTES) throw tooLarge(name);
  return isDeflated ? inflate(name, [stored], "createInflateRaw") : spool(name, [stored]);
}
