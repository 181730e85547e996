import type { Ref } from "../../../heap/views.ts";
import { GuestError } from "../../../runtime/guest-error.ts";
import type { Native, NativeTable, Value } from "../../../runtime/natives.ts";
import type { Vm } from "../../../runtime/vm.ts";
import { addressRange, arrayRange } from "../guest-bytes.ts";
import { perVm } from "../per-vm.ts";
import { Deflater, Inflater, type Progress, type Zlib } from "./zlib-stream.ts";

/** A deflater takes 260 KB of host memory, which no heap limit covers. */
const MAX_OPEN_STREAMS = 1024;

type Stream = Inflater | Deflater;
type Bytes = Uint8Array<ArrayBuffer>;

let zlib: Zlib | undefined;
const tableOf = perVm(() => ({ streams: new Map<number, Stream>(), lastHandle: 0 }));

/** Few programs compress, so the others do not pay for loading it. */
export async function loadZlib(): Promise<void> {
  zlib = await import("pako");
}

/** For a native, which is abandoned until it has been loaded. */
export const requireZlib = (vm: Vm): Zlib => zlib ?? vm.scheduler.awaitHost(loadZlib());

function tryOpen(vm: Vm, isDeflating: number, level: number, strategy: number, isRaw: number): number {
  const loaded = requireZlib(vm);
  const table = tableOf(vm);
  if (table.streams.size >= MAX_OPEN_STREAMS) return 0;
  const stream = isDeflating
    ? withSettings(() => new Deflater(loaded, { level, strategy }, isRaw !== 0))
    : new Inflater(loaded, isRaw !== 0);
  table.streams.set(++table.lastHandle, stream);
  return table.lastHandle;
}

function withSettings<Result>(use: () => Result): Result {
  try {
    return use();
  } catch (error) {
    throw error instanceof RangeError ? new GuestError("java.lang.IllegalArgumentException", error.message) : error;
  }
}

function streamOf<Kind extends Stream>(vm: Vm, handle: bigint, kind: new (...args: never[]) => Kind): Kind {
  const stream = tableOf(vm).streams.get(Number(handle));
  if (stream instanceof kind) return stream;
  throw new GuestError("java.lang.IllegalStateException", "The stream has been closed");
}

/** The layout that Inflater and Deflater unpack. */
function pack({ read, written, finished, isHeldUp }: Progress): bigint {
  return BigInt.asIntN(
    64,
    BigInt(read) | (BigInt(written) << 31n) | (BigInt(finished) << 62n) | (BigInt(isHeldUp) << 63n),
  );
}

/** The two ways in which a buffer is passed. Each takes its arguments off the front of the list. */
const BUFFER_FORMS: Record<string, (vm: Vm, args: Value[]) => Bytes> = {
  Bytes: (vm, args) => arrayRange(vm, ...(args.splice(0, 3) as [Ref, number, number])),
  Buffer: (vm, args) => addressRange(vm, ...(args.splice(0, 2) as [bigint, number])),
};

type Transfer = (vm: Vm, self: Ref, handle: bigint, input: Bytes, output: Bytes, ...rest: number[]) => Progress;

function streamNatives(
  className: string,
  kind: new (...args: never[]) => Stream,
  verb: string,
  transfer: Transfer,
): NativeTable {
  const natives: Record<string, Native> = {
    [`${className}.getAdler`]: (vm, handle: bigint) => streamOf(vm, handle, kind).adler,
    [`${className}.reset`]: (vm, handle: bigint) => streamOf(vm, handle, kind).reset(),
    [`${className}.end`]: (vm, handle: bigint) => void tableOf(vm).streams.delete(Number(handle)),
  };
  for (const [inputForm, takeInput] of Object.entries(BUFFER_FORMS)) {
    natives[`${className}.setDictionary${inputForm.replace("Bytes", "")}`] = (vm, handle: bigint, ...args: Value[]) => {
      if (!streamOf(vm, handle, kind).setDictionary(takeInput(vm, args))) {
        throw new GuestError("java.lang.IllegalArgumentException", "The stream does not expect this dictionary");
      }
    };
    for (const [outputForm, takeOutput] of Object.entries(BUFFER_FORMS)) {
      natives[`${className}.${verb}${inputForm}${outputForm}`] = (vm, self: Ref, handle: bigint, ...args: Value[]) =>
        pack(transfer(vm, self, handle, takeInput(vm, args), takeOutput(vm, args), ...(args as number[])));
    }
  }
  return natives;
}

const inflate: Transfer = (vm, self, handle, input, output) => {
  const progress = streamOf(vm, handle, Inflater).inflate(input, output);
  if (progress.damage === undefined) return progress;
  vm.views.i32[vm.objects.fieldOf(self, "inputConsumed") >> 2] = progress.read;
  vm.views.i32[vm.objects.fieldOf(self, "outputConsumed") >> 2] = progress.written;
  throw new GuestError("java.util.zip.DataFormatException", progress.damage);
};

/** `change` is 0, or else 1 with the strategy in the next two bits and the level above them. */
const deflate: Transfer = (vm, _self, handle, input, output, flush, change) => {
  const stream = streamOf(vm, handle, Deflater);
  if (change === 0) return stream.deflate(input, output, flush);
  return withSettings(() => stream.change(input, output, { level: change >> 3, strategy: (change >> 1) & 3 }));
};

export const ZLIB_NATIVES: NativeTable = {
  "java.util.zip.ZlibStreams.tryOpen": tryOpen,
  ...streamNatives("java.util.zip.Inflater", Inflater, "inflate", inflate),
  ...streamNatives("java.util.zip.Deflater", Deflater, "deflate", deflate),
};
