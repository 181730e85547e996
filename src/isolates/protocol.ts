// What isolates tell one another. All of it is plain data, so it can cross between threads.

import { InputError, LimitError, UnsupportedError } from "../formats/errors.ts";
import type { Heap } from "../heap/heap.ts";

/** A path from the head of a family: "main", "main.2", "main.2.1". A family shares one class path. */
export type IsolateId = string;

/** The isolate that a program starts in. */
export const HEAD_ID = "main";

export const familyOf = (id: IsolateId): IsolateId => id.split(".", 1)[0];

export interface PortAddress {
  readonly isolate: IsolateId;
  readonly port: number;
  /** How many unread messages each sender may have there. */
  readonly capacity: number;
}

/** A message that has left its sender's heap. `body` is a graph within a family, and plain values between families. */
export interface Parcel<Body = unknown> {
  readonly body: Body;
  readonly sizeBytes: number;
  /** Those of `body`, which move with it rather than being copied again. */
  readonly buffers: ArrayBuffer[];
}

export interface Letter {
  readonly kind: "letter";
  readonly from: IsolateId;
  readonly to: PortAddress;
  readonly parcel: Parcel;
}

/** A letter has been read or dropped, so its sender has room for another. */
export interface Receipt {
  readonly kind: "receipt";
  readonly sender: IsolateId;
  readonly address: PortAddress;
  readonly sizeBytes: number;
}

export interface Spawn {
  readonly kind: "spawn";
  readonly id: IsolateId;
  readonly name: string;
  readonly limitBytes: number;
  readonly task: Parcel;
  /** Is told of the exit. */
  readonly observer: PortAddress;
}

export interface Status {
  readonly kind: "status";
  readonly usedBytes: number;
  readonly limitBytes: number;
  /** If only a notice can make it run again: how many it has had. */
  readonly stuckAfter: number | undefined;
}

export const statusOf = ({ usedBytes, limitBytes }: Heap, stuckAfter?: number): Status => ({
  kind: "status",
  usedBytes,
  limitBytes,
  stuckAfter,
});

/** Of a static method, by a script. */
export interface Call {
  readonly kind: "call";
  readonly method: string;
  readonly args: Parcel;
}

/** It has one of the three. */
export interface Answer {
  readonly kind: "answer";
  readonly result?: Parcel;
  readonly thrown?: IsolateExit;
  readonly error?: PortableError;
}

export type Stream = "writeStdout" | "writeStderr";

/** From an isolate to its group. */
export type Request =
  | Letter
  | Receipt
  | Spawn
  | Status
  | Answer
  | { readonly kind: "kill"; readonly id: IsolateId }
  | { readonly kind: "output"; readonly stream: Stream; readonly bytes: Uint8Array }
  | { readonly kind: "ended"; readonly exit: IsolateExit }
  /** A gap, a limit or a bug, which no guest may outlive. */
  | { readonly kind: "failed"; readonly error: PortableError };

/** From a group to one of its isolates. */
export type Notice =
  | Letter
  | Receipt
  | Call
  | { readonly kind: "gone"; readonly id: IsolateId }
  | { readonly kind: "written"; readonly sizeBytes: number };

export interface IsolateExit {
  /** "exited" is by `System.exit`. "failed" is for a gap, a limit or a bug, which a script alone can see. */
  readonly reason: "returned" | "exited" | "threw" | "out-of-memory" | "killed" | "failed";
  readonly exitCode: number;
  /** The exception's class and message. */
  readonly error?: string | undefined;
  readonly stackTrace?: string | undefined;
}

/** As a shell reports SIGKILL. */
export const KILLED: IsolateExit = { reason: "killed", exitCode: 137 };

export function buffersOf(message: Request | Notice): ArrayBuffer[] {
  const { parcel, task, args, result } = message as Partial<Record<"parcel" | "task" | "args" | "result", Parcel>>;
  return (parcel ?? task ?? args ?? result)?.buffers ?? [];
}

/** A structured clone loses an error's class and fields. */
export type PortableError = Pick<Error, "name" | "message" | "stack"> & Record<string, unknown>;

export function toPortableError(thrown: unknown): PortableError {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const fields = Object.entries(error).filter(([, value]) => typeof value !== "object");
  return { ...Object.fromEntries(fields), name: error.name, message: error.message, stack: error.stack };
}

export function fromPortableError(fields: PortableError): Error {
  const type = { InputError, LimitError, UnsupportedError }[fields.name] ?? Error;
  return Object.assign(Object.setPrototypeOf(new Error(), type.prototype), fields);
}
