// Messages between parties that share no classes: a script and a guest, or the guests of two programs. The values are
// listed flat, because a structured clone recurses and so fails on a deep graph.
import { InputError } from "../../formats/errors.ts";
import type { PrimitiveArray } from "../../runtime/typed-arrays.ts";
import type { Parcel, PortAddress } from "../protocol.ts";
import { formatPath } from "./paths.ts";

/** The order is that of dexheap.isolate.Plain's constants. */
export const BRANCH_KINDS = ["list", "set", "map", "record"] as const;

export interface Branch {
  readonly kind: (typeof BRANCH_KINDS)[number];
  /** Indices of nodes. Those of a map or a record are keys and values in turn. */
  readonly children: number[];
}

export type Capability =
  | { readonly kind: "port"; readonly address: PortAddress }
  | { readonly kind: "bytes"; readonly bytes: Uint8Array<ArrayBuffer> };

export type PlainNode = null | boolean | number | bigint | string | PrimitiveArray | Branch | Capability;

/** The first is the message. */
export type PlainParcel = Parcel<PlainNode[]>;

const NODE_BYTES = 16;
const TYPED_ARRAY = /^(Uint(8|16)|Int(8|16|32)|BigInt64|Float(32|64))Array$/;

export const isBranch = (node: PlainNode): node is Branch =>
  typeof node === "object" && node !== null && "children" in node;

/** Node 20 lacks `ArrayBuffer.detached`. */
function isDetached({ buffer }: ArrayBufferView): boolean {
  try {
    if (buffer.byteLength === 0) buffer.slice(0);
    return false;
  } catch {
    return true;
  }
}

/** The nodes' arrays must be theirs alone. */
export function parcelOf(nodes: PlainNode[]): PlainParcel {
  const buffers: ArrayBuffer[] = [];
  let sizeBytes = NODE_BYTES * nodes.length;
  for (const node of nodes) {
    if (typeof node === "string") sizeBytes += 2 * node.length;
    if (typeof node !== "object" || node === null) continue;
    const array = ArrayBuffer.isView(node) ? node : node.kind === "bytes" ? node.bytes : undefined;
    if (array) buffers.push(array.buffer as ArrayBuffer);
    sizeBytes += array?.byteLength ?? (isBranch(node) ? 4 * node.children.length : 0);
  }
  return { body: nodes, sizeBytes, buffers };
}

/** `root` starts the path to what cannot be sent. `capabilityOf` recognises the script's ports and transferable bytes. */
export function packPlain(
  message: unknown,
  root = "message",
  capabilityOf?: (value: object) => Capability | undefined,
): PlainParcel {
  const values = [message];
  const holders = [-1];
  const nodes: PlainNode[] = [];
  const indices = new Map<unknown, number>([[message, 0]]);
  const moved = new Set<ArrayBuffer>();

  function branch(kind: Branch["kind"], items: Iterable<unknown>): Branch {
    const children = Array.from(items, (item) => {
      if (typeof item === "object" && indices.has(item)) return indices.get(item)!;
      if (typeof item === "object") indices.set(item, values.length);
      holders.push(nodes.length);
      return values.push(item) - 1;
    });
    return { kind, children };
  }

  function nodeOf(value: unknown): PlainNode {
    if (value === null || value === undefined) return null;
    if (typeof value === "boolean" || typeof value === "number" || typeof value === "string") return value;
    if (typeof value === "bigint") return BigInt.asIntN(64, value) === value ? value : refuse("too large for a long");
    if (typeof value !== "object") return refuse(`a ${typeof value}`);
    if (Array.isArray(value)) return branch("list", value);
    if (value instanceof Set) return branch("set", value);
    if (value instanceof Map) return branch("map", [...value].flat());
    if (ArrayBuffer.isView(value) && isDetached(value)) return refuse("a view of a detached buffer");
    // A Buffer's `slice` would not copy.
    if (value instanceof Uint8Array) return new Uint8Array(value);
    const type = Object.getPrototypeOf(value)?.constructor ?? Object;
    if (ArrayBuffer.isView(value) && TYPED_ARRAY.test(type.name)) return (value as PrimitiveArray).slice();
    if (type === Object) return branch("record", Object.entries(value).flat());
    const capability = capabilityOf?.(value) ?? refuse(`a ${type.name}`);
    if (capability.kind === "bytes") checkMovable(capability.bytes);
    return capability;
  }

  function checkMovable(bytes: Uint8Array<ArrayBuffer>): void {
    if (isDetached(bytes)) refuse("a TransferableBytes of a detached buffer");
    if (moved.has(bytes.buffer)) refuse("a second TransferableBytes of one buffer");
    moved.add(bytes.buffer);
  }

  function refuse(what: string): never {
    const steps: string[] = [];
    for (let index = nodes.length; index > 0; index = holders[index]) {
      const { kind, children } = nodes[holders[index]] as Branch;
      const position = children.indexOf(index);
      steps.push(
        kind === "record" ? `.${values[children[position - 1]]}` : `[${position >> (kind === "map" ? 1 : 0)}]`,
      );
    }
    throw new InputError("unsendable", {
      problem: `${formatPath(root, steps.reverse())} cannot be sent: it is ${what}.`,
      remedy: "Send primitives, typed arrays, arrays, sets, maps, plain objects, SendPorts and TransferableBytes.",
    });
  }

  while (nodes.length < values.length) nodes.push(nodeOf(values[nodes.length]));
  return parcelOf(nodes);
}

export function unpackPlain({ body: nodes }: PlainParcel, adopt: (capability: Capability) => unknown): unknown {
  const values = nodes.map((node): unknown => {
    if (typeof node !== "object" || node === null || ArrayBuffer.isView(node)) return node;
    if (!isBranch(node)) return adopt(node);
    return node.kind === "list" ? [] : node.kind === "set" ? new Set() : node.kind === "map" ? new Map() : {};
  });
  nodes.forEach((node, index) => {
    if (!isBranch(node)) return;
    const target = values[index];
    const items = node.children.map((child) => values[child]);
    for (let i = 0; i < items.length; i++) {
      if (Array.isArray(target)) target.push(items[i]);
      else if (target instanceof Set) target.add(items[i]);
      else if (target instanceof Map) target.set(items[i], items[++i]);
      // An assignment to "__proto__" would make no property.
      else Object.defineProperty(target, String(items[i]), { ...ORDINARY_PROPERTY, value: items[++i] });
    }
  });
  return values[0];
}

const ORDINARY_PROPERTY = { enumerable: true, writable: true, configurable: true };
