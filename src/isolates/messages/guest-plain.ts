// Between plain nodes and the Object[] that dexheap.isolate.Plain makes of a guest's collections, or builds them from.

import { primitiveOf, wrapperOf } from "../../formats/classfile/code-builder.ts";
import { descriptorOf } from "../../formats/classfile/descriptors.ts";
import { arrayDataOffset } from "../../heap/shape.ts";
import { NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import { ObjectLayout } from "../../runtime/layout.ts";
import type { Value } from "../../runtime/natives.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import { type PrimitiveArray, TYPED_ARRAYS } from "../../runtime/typed-arrays.ts";
import type { Vm } from "../../runtime/vm.ts";
import type { PortAddress } from "../protocol.ts";
import { UNSENDABLE } from "./graph.ts";
import type { HeldBytes } from "./held-bytes.ts";
import { BRANCH_KINDS, isBranch, type PlainNode, type PlainParcel, parcelOf } from "./plain.ts";
import { TRANSFERABLE_BYTES } from "./sendable.ts";

const SEND_PORT = "Ldexheap/isolate/SendPort;";
const BRANCH = "Ldexheap/isolate/Plain$Branch;";

type ArrayKind = keyof typeof TYPED_ARRAYS;

export function addressOf(vm: Vm, sendPort: Ref): PortAddress {
  const field = (name: string): number => vm.objects.fieldOf(sendPort, name);
  const isolate = vm.views.loadRef(field("isolate"));
  return {
    isolate: isolate === NULL ? "" : vm.strings.read(isolate),
    port: vm.values.read("D", field("port")) as number,
    capacity: vm.views.i32[field("capacity") >> 2],
  };
}

export function packNodes(vm: Vm, heldBytes: HeldBytes, nodes: Ref): PlainParcel {
  const { objects, views } = vm;
  // Guest code has run since the nodes were made.
  const isEmptied = (node: Ref): boolean =>
    node !== NULL && vm.classOf(node).descriptor === TRANSFERABLE_BYTES && !heldBytes.peek(node);
  if (objects.elementsOf(nodes).some(isEmptied)) {
    throw new GuestError(UNSENDABLE, "Cannot send a TransferableBytes whose bytes were taken meanwhile");
  }
  const nodeOf = (node: Ref): PlainNode => {
    if (node === NULL) return null;
    const cls = vm.classOf(node);
    if (cls.component) return elementsOf(vm, cls, node).slice();
    if (cls.descriptor === STRING_DESCRIPTOR) return vm.strings.read(node);
    if (cls.descriptor === SEND_PORT) return { kind: "port", address: addressOf(vm, node) };
    if (cls.descriptor === TRANSFERABLE_BYTES) return { kind: "bytes", bytes: heldBytes.take(node) };
    if (cls.descriptor === BRANCH) {
      const children = [...objects.intsOf(views.loadRef(objects.fieldOf(node, "children")))];
      return { kind: BRANCH_KINDS[views.i32[objects.fieldOf(node, "kind") >> 2]], children };
    }
    const kind = primitiveOf(cls.descriptor)!;
    const value = vm.values.readStored(kind, node + ObjectLayout.HeaderBytes);
    return kind === "Z" ? value !== 0 : value;
  };
  return parcelOf(objects.elementsOf(nodes).map(nodeOf));
}

/** For a native. It may be abandoned while classes are initialised, which is before it has any effect. */
export function unpackNodes(vm: Vm, heldBytes: HeldBytes, nodes: readonly PlainNode[]): Ref {
  const { objects, linker, values } = vm;
  const boxOf = (kind: string): string => descriptorOf(wrapperOf(kind));
  for (const descriptor of [SEND_PORT, BRANCH, TRANSFERABLE_BYTES, ...[..."ZIJD"].map(boxOf)]) {
    vm.ensureInitialized(linker.bootClass(descriptor));
  }

  function box(kind: string, value: Value): Ref {
    const object = objects.newInstance(linker.bootClass(boxOf(kind)));
    values.write(kind, object + ObjectLayout.HeaderBytes, value);
    return object;
  }

  function holderOf(descriptor: string, field: string, held: Ref, primitives: Record<string, number>): Ref {
    const cls = linker.bootClass(descriptor);
    return vm.handles.holding(held, (current) => {
      const object = objects.newInstance(cls);
      vm.heap.storeRef(object + cls.field(field).offset, current());
      for (const [name, value] of Object.entries(primitives)) {
        values.write(cls.field(name).type, object + cls.field(name).offset, value);
      }
      return object;
    });
  }

  function arrayOf(elements: PrimitiveArray): Ref {
    const kinds = Object.keys(TYPED_ARRAYS) as ArrayKind[];
    const cls = linker.bootClass(`[${kinds.find((kind) => elements instanceof TYPED_ARRAYS[kind]) ?? "B"}`);
    const array = objects.newArray(cls, elements.length);
    elementsOf(vm, cls, array).set(elements as never);
    return array;
  }

  return objects.newArrayOf(linker.bootClass("Ljava/lang/Object;"), nodes, (node) => {
    if (node === null) return NULL;
    if (typeof node === "string") return vm.strings.create(node);
    if (typeof node === "boolean") return box("Z", Number(node));
    if (typeof node === "bigint") return box("J", node);
    if (typeof node === "number") return box(Object.is(node, node | 0) ? "I" : "D", node);
    if (ArrayBuffer.isView(node)) return arrayOf(node);
    if (isBranch(node)) {
      return holderOf(BRANCH, "children", objects.newInts(node.children), { kind: BRANCH_KINDS.indexOf(node.kind) });
    }
    if (node.kind === "bytes") return heldBytes.wrap(node.bytes);
    const { isolate, ...numbers } = node.address;
    return holderOf(SEND_PORT, "isolate", vm.strings.create(isolate), numbers);
  });
}

function elementsOf({ views, objects }: Vm, cls: RuntimeClass, array: Ref): PrimitiveArray {
  const typed = TYPED_ARRAYS[cls.component!.descriptor as ArrayKind];
  return new typed(views.u8.buffer, array + arrayDataOffset(cls.elementShift), objects.lengthOf(array));
}
