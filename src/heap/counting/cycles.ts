/** Finds the cycles among leaked objects, and groups those that are made of the same fields. */
import { bisectLeft } from "d3-array";
import { forEachSlot, isReferentSlot, kindOfShape, ShapeKind, shapeOf, sizeOf } from "../shape.ts";
import type { Address, MemoryViews, Ref } from "../views.ts";
import { RefStack } from "./ref-stack.ts";

export interface CycleEdge {
  readonly holderShape: Address;
  /** Of the field; undefined for an array's elements. */
  readonly offset: number | undefined;
  readonly targetShape: Address;
}

export interface CycleGroup {
  readonly edges: readonly CycleEdge[];
  cycles: number;
  /** The members of the cycles. */
  objects: number;
  bytes: number;
  /** The members, and the objects outside any cycle that only they hold. */
  retainedObjects: number;
  retainedBytes: number;
}

/** Edges between the objects of a sorted list, by index. */
class LeakGraph {
  constructor(
    readonly views: MemoryViews,
    readonly objects: Int32Array,
  ) {}

  forEachEdge(index: number, visit: (target: number, slot: Address) => void): void {
    const { views } = this;
    const holder = this.objects[index] as Ref;
    const isWeak = kindOfShape(views, shapeOf(views, holder)) >= ShapeKind.Weak;
    forEachSlot(views, holder, (slot) => {
      const target = bisectLeft(this.objects, views.loadRef(slot));
      if (this.objects[target] !== views.loadRef(slot) || (isWeak && isReferentSlot(views, holder, slot))) return;
      visit(target, slot);
    });
  }
}

/** Tarjan's algorithm in its path-based form, with explicit stacks. `visit` gets a component after all that it holds. */
function forEachComponent(graph: LeakGraph, visit: (members: number[]) => void): void {
  const FINISHED = -1;
  /** 0 if unseen, else one more than its position on `open`, until it is finished. */
  const places = new Int32Array(graph.objects.length);
  const [work, open, boundaries] = [new RefStack(), new RefStack(), new RefStack()];
  const enter = (index: number): void => {
    open.push(index as Ref);
    places[index] = open.length;
    boundaries.push(open.length as Ref);
    work.push(~index as Ref);
    graph.forEachEdge(index, (target) => work.push(target as Ref));
  };
  const leave = (index: number): void => {
    if (boundaries.at(boundaries.length - 1) !== places[index]) return;
    const members: number[] = [];
    for (const place = boundaries.pop(); open.length >= place; ) members.push(open.pop());
    for (const member of members) places[member] = FINISHED;
    visit(members);
  };
  for (let root = 0; root < places.length; root++) {
    for (work.push(root as Ref); work.length > 0; ) {
      const index: number = work.pop();
      if (index < 0) leave(~index);
      else if (places[index] === 0) enter(index);
      else if (places[index] !== FINISHED)
        while (boundaries.at(boundaries.length - 1) > places[index]) boundaries.pop();
    }
  }
}

/** `order` pops each object after all that hold it, unless they share a cycle. Only members have a group yet. */
function addRetained(graph: LeakGraph, order: RefStack, groupOf: (CycleGroup | null | undefined)[]): void {
  const isMember = Uint8Array.from(groupOf, (group) => Number(group !== undefined));
  while (order.length > 0) {
    const index: number = order.pop();
    // Null stands for several groups, or none.
    const group = groupOf[index] ?? null;
    graph.forEachEdge(index, (target) => {
      if (!isMember[target])
        groupOf[target] = groupOf[target] === undefined || groupOf[target] === group ? group : null;
    });
    if (group === null) continue;
    group.retainedObjects++;
    group.retainedBytes += sizeOf(graph.views, graph.objects[index] as Ref);
  }
}

/** Those that retain most come first. */
export function groupCycles(views: MemoryViews, leaked: Int32Array): CycleGroup[] {
  const graph = new LeakGraph(views, leaked.toSorted());
  const componentOf = new Int32Array(leaked.length).fill(-1);
  const groups = new Map<string, CycleGroup>();
  const groupOf = new Array<CycleGroup | undefined>(leaked.length).fill(undefined);
  const order = new RefStack();
  forEachComponent(graph, (members) => {
    for (const member of members) order.push(member as Ref);
    const edges = new Map<string, CycleEdge>();
    let bytes = 0;
    for (const member of members) componentOf[member] = members[0];
    for (const member of members) {
      const holder = graph.objects[member] as Ref;
      const holderShape = shapeOf(views, holder);
      bytes += sizeOf(views, holder);
      graph.forEachEdge(member, (target, slot) => {
        if (componentOf[target] !== members[0]) return;
        const offset = kindOfShape(views, holderShape) === ShapeKind.ReferenceArray ? undefined : slot - holder;
        const targetShape = shapeOf(views, views.loadRef(slot));
        edges.set(`${holderShape} ${offset} ${targetShape}`, { holderShape, offset, targetShape });
      });
    }
    if (edges.size === 0) return;
    const keys = [...edges.keys()].sort();
    const group = groups.get(keys.join()) ?? {
      edges: keys.map((key) => edges.get(key)!),
      cycles: 0,
      objects: 0,
      bytes: 0,
      retainedObjects: 0,
      retainedBytes: 0,
    };
    groups.set(keys.join(), group);
    group.cycles++;
    group.objects += members.length;
    group.bytes += bytes;
    for (const member of members) groupOf[member] = group;
  });
  addRetained(graph, order, groupOf);
  return [...groups.values()].sort((a, b) => b.retainedBytes - a.retainedBytes);
}

export interface LeakedCycle extends Readonly<Omit<CycleGroup, "edges">> {
  /** Each as in "Parent.child -> Child" or "Object[] element -> Node". */
  readonly references: readonly string[];
}

export interface NamedShape {
  readonly name: string;
  /** Those of an instance, inherited ones included. */
  readonly fields: Iterable<{ readonly name: string; readonly offset: number }>;
}

export function nameCycles(groups: readonly CycleGroup[], namesOf: (shape: Address) => NamedShape): LeakedCycle[] {
  const describe = ({ holderShape, offset, targetShape }: CycleEdge): string => {
    const { name, fields } = namesOf(holderShape);
    const field = [...fields].find((field) => field.offset === offset);
    return `${name}${field ? `.${field.name}` : " element"} -> ${namesOf(targetShape).name}`;
  };
  return groups.map(({ edges, ...sizes }) => ({ references: edges.map(describe).sort(), ...sizes }));
}
