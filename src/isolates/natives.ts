// The natives of dexheap.vm.Isolates, which documents them.
import { NULL, type Ref } from "../heap/views.ts";
import { GuestError } from "../runtime/guest-error.ts";
import type { NativeTable } from "../runtime/natives.ts";
import type { Vm } from "../runtime/vm.ts";
import { type GuestIsolate, isolateOf } from "./guest.ts";
import { MAX_OPEN_PORTS } from "./post-office.ts";

const MAX_NAME_LENGTH = 200;

/** `found` makes the VM the head of a family, when its program first uses isolates. */
export function isolateNatives(found: (vm: Vm) => GuestIsolate): NativeTable {
  const self = (vm: Vm): GuestIsolate => isolateOf(vm) ?? found(vm);
  const textOf = (vm: Vm, string: Ref): string => (string === NULL ? "null" : vm.strings.read(string));
  return {
    "dexheap.vm.Isolates.runOthers": (vm) => self(vm).connection.takeTurn!(),
    "dexheap.vm.Isolates.giveWay": (vm) => vm.scheduler.pause(),
    "dexheap.vm.Isolates.ownId": (vm) => vm.strings.create(self(vm).connection.id),
    "dexheap.vm.Isolates.spawn": (vm, _task: Ref, name: Ref, limitBytes: number, observer: Ref) =>
      vm.strings.create(self(vm).spawn(textOf(vm, name).slice(0, MAX_NAME_LENGTH), limitBytes, observer)),
    "dexheap.vm.Isolates.kill": (vm, id: Ref) => self(vm).connection.post({ kind: "kill", id: textOf(vm, id) }),
    "dexheap.vm.Isolates.takeTask": (vm) => self(vm).takeTask(),
    "dexheap.vm.Isolates.noteReturn"(vm) {
      self(vm).ending = { reason: "returned", exitCode: 0 };
    },
    "dexheap.vm.Isolates.fail"(vm, isOutOfMemory: number, error: Ref, stackTrace: Ref) {
      const reason = isOutOfMemory ? "out-of-memory" : "threw";
      self(vm).ending = { reason, exitCode: 1, error: textOf(vm, error), stackTrace: textOf(vm, stackTrace) };
      vm.scheduler.exit(1);
    },

    "dexheap.vm.Isolates.open"(vm) {
      const { office } = self(vm);
      if (office.openPorts < MAX_OPEN_PORTS) return office.open();
      throw new GuestError("java.lang.IllegalStateException", `${MAX_OPEN_PORTS} ports are open already. Close some.`);
    },
    "dexheap.vm.Isolates.close": (vm, port: number) => self(vm).office.close(port),
    "dexheap.vm.Isolates.take": (vm, port: number, timeoutMs: number) => self(vm).take(port, timeoutMs),
    "dexheap.vm.Isolates.isPlain": (vm, ticket: number) => self(vm).isPlain(ticket),
    "dexheap.vm.Isolates.unpack": (vm, ticket: number) => self(vm).unpack(ticket),
    "dexheap.vm.Isolates.forward": (vm, ticket: number, to: Ref) => self(vm).forward(ticket, to),
    "dexheap.vm.Isolates.discard": (vm, ticket: number) => self(vm).discard(ticket),
    "dexheap.vm.Isolates.isKin": (vm, to: Ref) => self(vm).isKin(to),
    "dexheap.vm.Isolates.send": (vm, _message: Ref, to: Ref, timeoutMs: number) => self(vm).send(to, timeoutMs),

    "dexheap.vm.Isolates.admitsBytes": (vm, length: number) => self(vm).heldBytes.admits(length),
    "dexheap.vm.Isolates.copyOut": (vm, array: Ref, offset: number, length: number) =>
      self(vm).heldBytes.wrap(vm.objects.bytesOf(array).slice(offset, offset + length)),
    "dexheap.vm.Isolates.hasBytes": (vm, wrapper: Ref) => self(vm).heldBytes.peek(wrapper) !== undefined,
    "dexheap.vm.Isolates.moveBytes"(vm, wrapper: Ref, into: Ref) {
      const { heldBytes } = self(vm);
      if (!heldBytes.peek(wrapper)) return false;
      const bytes = heldBytes.take(wrapper);
      if (into !== NULL) vm.objects.bytesOf(into).set(bytes);
      return true;
    },
  };
}
