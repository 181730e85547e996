// Questions about the objects in a live heap. None of them allocates in it or collects.

import { forEachReachable, rootsOf, strongPathTo } from "../../analysis/graph/reachable.ts";
import { RootPaths } from "../../analysis/graph/root-paths.ts";
import { nodeAt, snapshotOf } from "../../analysis/graph/snapshot.ts";
import { arrayDataOffset, shapeOf, sizeOf } from "../../heap/shape.ts";
import { type Address, NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import { classNameInSource, fieldNameInSource, instanceFieldsOf, objectAndNameOf } from "../../runtime/inspection.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import type { Vm } from "../../runtime/vm.ts";
import { ObjectIds } from "./object-ids.ts";
import { RpcError, refuse } from "./parameters.ts";
import type {
  ClassHeapStats,
  ClassRef,
  FieldValue,
  Instance,
  InstanceRef,
  InstanceSet,
  RetainingObject,
  RetainingPath,
} from "./protocol.ts";

const MAX_TEXT_LENGTH = 128;

export class LiveObjects {
  readonly ids: ObjectIds;

  constructor(private readonly vm: Vm) {
    this.ids = new ObjectIds(vm);
  }

  classStats(): ClassHeapStats[] {
    const { views, linker } = this.vm;
    const totals = new Map<Address, { instancesCurrent: number; bytesCurrent: number }>();
    this.forEachCharged((object) => {
      const shape = shapeOf(views, object);
      const total = totals.get(shape) ?? totals.set(shape, { instancesCurrent: 0, bytesCurrent: 0 }).get(shape)!;
      total.instancesCurrent++;
      total.bytesCurrent += sizeOf(views, object);
    });
    return [...totals]
      .map(
        ([shape, total]): ClassHeapStats => ({
          type: "ClassHeapStats",
          class: this.classRef(linker.classAt(shape)),
          ...total,
        }),
      )
      .sort((a, b) => b.bytesCurrent - a.bytesCurrent);
  }

  /** `idOrName` may be a name, which stands for that class in every loader. */
  instancesOf(idOrName: string, limit: number): InstanceSet {
    const isNamed = ({ id, name }: ClassRef): boolean => id === idOrName || name === idOrName;
    const classes = this.vm.linker.allClasses().filter((cls) => isNamed(this.classRef(cls)));
    if (classes.length === 0) refuse(RpcError.InvalidParams, "No loaded class has that id or name.");
    const shapes = classes.map(({ record }) => record);
    const instances: InstanceRef[] = [];
    let totalCount = 0;
    this.forEachCharged((object) => {
      if (shapes.includes(shapeOf(this.vm.views, object)) && totalCount++ < limit) instances.push(this.refTo(object));
    });
    return { type: "InstanceSet", totalCount, instances };
  }

  /** `offset` and `count` choose among an array's elements. */
  describe(object: Ref, offset: number, count: number): Instance {
    const cls = this.vm.classOf(object);
    const instance = { ...this.refTo(object), type: "Instance" } as const;
    if (cls.descriptor === STRING_DESCRIPTOR) return instance;
    if (cls.component === undefined) return { ...instance, fields: this.fieldsOf(object, cls) };
    const { component, elementShift } = cls;
    const first = object + arrayDataOffset(elementShift) + offset * (1 << elementShift);
    const length = Math.max(0, Math.min(count, this.vm.objects.lengthOf(object) - offset));
    const elements = Array.from({ length }, (_, i) => this.valueAt(component.descriptor, first + (i << elementShift)));
    return { ...instance, elements };
  }

  /** The live heap is searched in place. A snapshot of just that path then names its steps as a dump's are named. */
  retainingPath(object: Ref, limit: number): RetainingPath {
    const { vm } = this;
    const threads = [...vm.scheduler.threads.values()].flatMap((thread) => objectAndNameOf(vm, thread));
    const needed = new Set([...strongPathTo(vm.views, rootsOf(vm), object), ...threads]);
    needed.delete(NULL);
    const graph = snapshotOf(vm, vm.options.mapping, needed);
    const { objects } = graph;
    const paths = new RootPaths(graph);
    const target = nodeAt(graph, object);
    const description = target < 0 ? [] : paths.to(target);
    const elements: RetainingObject[] = [];
    let [length, held] = [0, -1];
    for (let node = description.length > 0 ? target : -1; node >= 0; held = node, node = paths.previous[node]) {
      if (length++ >= limit) continue;
      const name = held < 0 ? undefined : paths.edgeName(node, held);
      const place = typeof name === "number" ? { parentListIndex: name } : { parentField: name };
      elements.push({ value: this.refTo(objects.idOf(node) as Ref), ...place });
    }
    const gcRootType = graph.roots.find(({ node }) => node === held)?.kind;
    return { type: "RetainingPath", length, gcRootType, elements, description };
  }

  /** What a dump would hold, less the boot image, which is free of charge. */
  private forEachCharged(visit: (object: Ref) => void): void {
    const { views, heap } = this.vm;
    forEachReachable(views, rootsOf(this.vm), (object) => heap.isInImage(object) || visit(object));
  }

  private classRef(cls: RuntimeClass): ClassRef {
    return { type: "@Class", id: `classes/${cls.record}`, name: classNameInSource(this.vm, cls) };
  }

  private refTo(object: Ref): InstanceRef {
    const { vm } = this;
    const cls = vm.classOf(object);
    const ref = {
      type: "@Instance",
      id: this.ids.idOf(object),
      class: this.classRef(cls),
      size: sizeOf(vm.views, object),
    } as const;
    if (cls.isArray) return { ...ref, length: vm.objects.lengthOf(object) };
    if (cls.descriptor === "Ljava/lang/Class;")
      return { ...ref, valueAsString: this.classRef(vm.classOfMirror(object)).name };
    if (cls.descriptor !== STRING_DESCRIPTOR) return ref;
    const text = vm.strings.read(object);
    return { ...ref, length: text.length, valueAsString: text.slice(0, MAX_TEXT_LENGTH) };
  }

  private fieldsOf(object: Ref, cls: RuntimeClass): Instance["fields"] {
    return instanceFieldsOf(cls).map((field) => ({
      name: fieldNameInSource(this.vm, field),
      value: this.valueAt(field.type, object + field.offset),
    }));
  }

  private valueAt(type: string, address: Address): FieldValue {
    const value = this.vm.values.readStored(type, address);
    if (type.length > 1) return value === NULL ? null : this.refTo(value as Ref);
    if (type === "Z") return value !== 0;
    return typeof value === "number" && Number.isFinite(value) ? value : String(value);
  }
}
