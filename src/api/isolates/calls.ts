// A script's call, in the worker that answers it.
import { packNodes, unpackNodes } from "../../isolates/messages/guest-plain.ts";
import { type Capability, type PlainParcel, packPlain, unpackPlain } from "../../isolates/messages/plain.ts";
import { type Call, type IsolateExit, type Request, toPortableError } from "../../isolates/protocol.ts";
import type { Resident } from "../../isolates/resident.ts";
import { OUT_OF_MEMORY_ERROR } from "../../runtime/objects.ts";
import { failureOf } from "../call/outcome.ts";
import { GuestExit, JavaException } from "../embed/errors.ts";
import type { GuestVm } from "../embed/guest-vm.ts";
import { JavaObject } from "../embed/java-object.ts";
import type { Argument } from "../embed/values.ts";

export async function answerCall(
  vm: GuestVm,
  resident: Resident,
  call: Call,
  post: (request: Request) => void,
): Promise<void> {
  resident.isRunning = true;
  const answer = await invoke(vm, resident, call).then(
    (result): Request => ({ kind: "answer", result }),
    (error) => requestFor(error),
  );
  post(answer);
  // Only after the answer, since the process no longer waits for an isolate that is idle.
  resident.isRunning = false;
  resident.report();
}

async function invoke(vm: GuestVm, { isolate }: Resident, { method, args }: Call): Promise<PlainParcel> {
  const { bridge } = vm;
  const { heldBytes } = isolate;
  const held: JavaObject[] = [];
  const objectOf = (capability: Capability): JavaObject =>
    bridge.service(() => {
      const [object] = bridge.vm.objects.elementsOf(unpackNodes(bridge.vm, heldBytes, [capability]));
      return held[held.push(bridge.hold(object)) - 1];
    });
  try {
    const result = await vm.callAsync(method, unpackPlain(args as PlainParcel, objectOf) as Argument[]);
    if (!(result instanceof JavaObject)) return packPlain(result);
    held.push(result);
    return vm.scope(() => {
      const flatten = bridge.vm.linker.bootClass("Ldexheap/isolate/Plain;").method("flatten");
      const nodes = bridge.invoke(flatten, undefined, [result]) as JavaObject;
      return bridge.guarded(() => packNodes(bridge.vm, heldBytes, nodes.ref));
    });
  } finally {
    for (const object of held) object.release();
  }
}

/** An exception fails only its call. A heap that has run out may stay full, so that ends the isolate. */
function requestFor(error: unknown): Request {
  if (error instanceof GuestExit) return { kind: "ended", exit: { reason: "exited", exitCode: error.exitCode } };
  const isOutOfMemory = error instanceof JavaException && error.className === OUT_OF_MEMORY_ERROR;
  const failure = failureOf(error);
  if (failure.outcome !== "threw") return { kind: "answer", error: toPortableError(error) };
  const { error: text, stackTrace } = failure;
  const exit: IsolateExit = { reason: isOutOfMemory ? "out-of-memory" : "threw", exitCode: 1, error: text, stackTrace };
  return isOutOfMemory ? { kind: "ended", exit } : { kind: "answer", thrown: exit };
}
