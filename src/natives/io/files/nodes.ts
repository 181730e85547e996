import type { Content } from "./content.ts";

/** A stream without a position. One that lacks a direction cannot be opened for it. */
export interface Device {
  /** Returns 0 at the end. */
  read?(into: Uint8Array): number;
  write?(from: Uint8Array): void;
}

export type Body =
  | { readonly kind: "file"; readonly content: Content }
  | { readonly kind: "directory"; readonly entries: Map<string, Node> }
  | { readonly kind: "link"; readonly target: string }
  | { readonly kind: "device"; readonly device: Device };

export interface Metadata {
  readonly inode: number;
  /** Part of the system, which the guest does not own: it cannot be changed, whatever its permissions say. */
  readonly isSystem: boolean;
  permissions: number;
  readonly createdMs: number;
  modifiedMs: number;
  accessedMs: number;
  /** Names, descriptors and mappings. The content is freed with the last. */
  holders: number;
}

export type Node = Body & Metadata;
export type Directory = Extract<Node, { kind: "directory" }>;

export const Permission = { Read: 4, Write: 2, Execute: 1 } as const;

const TYPE_BITS = { file: 0o100000, directory: 0o040000, link: 0o120000, device: 0o020000 } as const;
const DIRECTORY_SIZE = 4096;

/** The guest is the only user, so the owner's bits decide. */
export const permits = (node: Node, wanted: number): boolean => ((node.permissions >> 6) & wanted) === wanted;

/** In the order that dexheap.io.Stat reads. */
export function statFields(node: Node): number[] {
  return [
    TYPE_BITS[node.kind] | node.permissions,
    node.inode,
    sizeOf(node),
    node.modifiedMs,
    node.accessedMs,
    node.createdMs,
  ];
}

function sizeOf(node: Node): number {
  if (node.kind === "file") return node.content.size;
  if (node.kind === "link") return node.target.length;
  return node.kind === "directory" ? DIRECTORY_SIZE : 0;
}
