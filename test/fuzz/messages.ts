// Only dexheap writes a message's own format, so an input describes what a guest or a script asks to have sent.
import assert from "node:assert/strict";
import { join } from "node:path";
import { DIST, ISOLATE_JAR } from "../../scripts/support/product.ts";
import { createGuestVm } from "../../src/api/embed/guest-vm.ts";
import type { JavaObject } from "../../src/api/embed/java-object.ts";
import { packMessage, SendPort, TransferableBytes, unpackMessage } from "../../src/api/isolates/ports.ts";
import { readInput } from "../../src/cli/files.ts";
import { InputError } from "../../src/formats/errors.ts";
import { GuestIsolate } from "../../src/isolates/guest.ts";
import { addressOf } from "../../src/isolates/messages/guest-plain.ts";
import type { PlainParcel } from "../../src/isolates/messages/plain.ts";
import { weightOf } from "../../src/isolates/post-office.ts";
import { buffersOf, type Letter, type Request } from "../../src/isolates/protocol.ts";
import { jarOf, QUIET_OPTIONS, sharingVm } from "./subject.ts";
import { refusal, type Target } from "./target.ts";

const SCRIPT_PORT = new SendPort({ isolate: "script", port: 1, capacity: 1 });
const MAX_INPUT_BYTES = 200;

/** As a worker's port does. */
const acrossThreads = (letter: Letter): Letter => structuredClone(letter, { transfer: buffersOf(letter) });

/** A guest, with this thread as the rest of its group. */
async function start() {
  const inputs = [readInput(await jarOf("Messages.java", "-cp", join(DIST, ISOLATE_JAR)))];
  const guest = await createGuestVm({ ...QUIET_OPTIONS, inputs, stackBytes: 64 << 10 });
  const { vm } = guest.bridge;
  const received: unknown[] = [];
  function post(request: Request): void {
    if (request.kind === "receipt" && request.sender === "main") isolate.accept(request);
    if (request.kind !== "letter") return;
    const letter = acrossThreads(request);
    if (letter.to.isolate === "main") return isolate.accept(letter);
    received.push(unpackMessage(letter.parcel as PlainParcel));
    isolate.accept({ kind: "receipt", sender: "main", address: letter.to, sizeBytes: weightOf(letter) });
  }
  const isolate = new GuestIsolate(vm, { id: "main", hasSecretPorts: false, post });
  const to = addressOf(vm, (guest.call("Messages.port") as JavaObject).ref);
  const send = (parcel: PlainParcel): void => post({ kind: "letter", from: "script", to, parcel });
  send(packMessage(SCRIPT_PORT));
  guest.call("Messages.meetScript");
  return { vm, guest, send, received };
}

/** Each pair of bytes makes a value, or puts an earlier one into the latest. `isFaithful`: it must come back equal. */
function scriptMessageOf(input: Uint8Array): { message: unknown[]; isFaithful: boolean } {
  const message: unknown[] = [0];
  const buffer = new ArrayBuffer(8);
  const either = (n: number, ...makers: (() => unknown)[]): unknown => makers[n % makers.length]();
  const faithful: ((n: number) => unknown)[] = [
    () => [],
    (n) => [n, -0, n / 7, 2 ** 31, Number.NaN, -Infinity, null, n < 9][n & 7],
    (n) => BigInt(n - 128) << 56n,
    (n) => "a€\ud800".slice(0, n & 3).repeat(n >> 2),
    (n) => new [Uint8Array, Uint16Array, Int16Array, Int32Array, Float32Array, Float64Array][n % 6](n).fill(n),
    () => SCRIPT_PORT,
  ];
  const others: typeof faithful = [
    (n) =>
      either(
        n,
        () => new Set(),
        () => new Map(),
        () => ({}),
        () => Object.create(null),
      ),
    (n) =>
      either(
        n,
        () => new Array(n),
        () => new Int8Array(buffer, 1),
        () => Buffer.alloc(n),
        () => new BigInt64Array(new SharedArrayBuffer(8)),
      ),
    (n) => new TransferableBytes(n & 1 ? buffer : new ArrayBuffer(n)),
    (n) =>
      either(
        n,
        () => new Date(0),
        () => Symbol(),
        () => 1n << 63n,
        () => new DataView(buffer),
        () => either,
        () => Object.create(Object.create(null)),
      ),
    (n) => {
      const detached = new Uint8Array(8);
      const value = either(
        n,
        () => detached,
        () => new Int32Array(detached.buffer),
        () => new TransferableBytes(detached.buffer),
      );
      structuredClone(detached, { transfer: [detached.buffer] });
      return value;
    },
  ];
  let isFaithful = true;
  for (let at = 0; at + 1 < Math.min(input.length, MAX_INPUT_BYTES); at += 2) {
    const [kind, n] = [input[at] & 15, input[at + 1]];
    const [latest, earlier, make] = [message.at(-1), message[n % message.length], [...faithful, ...others][kind]];
    if (make) {
      message.push(make(n));
      isFaithful &&= faithful.includes(make);
    } else if (Array.isArray(latest)) latest.push(earlier);
    else if (latest instanceof Set) latest.add(earlier);
    else if (latest instanceof Map) latest.set(earlier, latest);
    else if (latest?.constructor === Object)
      Object.assign(latest as object, { [["a", "children", "kind", "0"][kind & 3]]: earlier });
  }
  return { message, isFaithful };
}

const sendFromGuest = sharingVm(start, ({ guest, received }, bytes) => {
  received.length = 0;
  return guest.call("Messages.send", bytes);
});

const echoFromScript = sharingVm(start, ({ guest, send, received }, bytes) => {
  const { message, isFaithful } = scriptMessageOf(bytes);
  try {
    send(packMessage(message));
  } catch (error) {
    if (error instanceof InputError && !isFaithful) return false;
    throw error instanceof InputError ? new Error(error.message) : error;
  }
  const isEchoed = guest.call("Messages.echo");
  const [echo] = received.splice(0);
  if (isFaithful) assert.deepEqual(echo, message);
  return isEchoed;
});

const targetOf = (send: (bytes: Uint8Array) => Promise<unknown>, ...seeds: number[][]): Target => ({
  quickCount: 150,
  seeds: () => seeds.map((seed) => Uint8Array.from(seed)),
  async read(bytes) {
    if (!(await send(bytes))) throw refusal("It cannot be sent.");
  },
});

export const GUEST_MESSAGES = targetOf(
  sendFromGuest,
  [8, 11, 9, 5, 10, 70, 0, 3, 15, 1, 16, 4, 1, 0, 15, 5, 15, 3, 3, 0, 15, 5, 4, 6],
  [7, 0, 7, 1, 5, 2, 11, 1, 11, 5, 12, 6, 2, 0, 15, 2, 15, 4, 15, 7],
  [13, 9, 12, 0, 12, 4, 6, 0, 15, 2, 2, 0, 15, 1, 15, 4],
);

export const SCRIPT_MESSAGES = targetOf(
  echoFromScript,
  [1, 2, 2, 9, 3, 11, 4, 70, 5, 0, 0, 0, 11, 3, 11, 6, 0, 0, 11, 6, 11, 4],
  [3, 6, 7, 1, 8, 1, 6, 0, 11, 1, 11, 2, 6, 1, 11, 4, 6, 2, 12, 5, 13, 3],
);
