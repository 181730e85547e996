// Builds a message in the receiver's heap.

import { LAMBDA_INFIX } from "../../dexer/desugar/desugarer.ts";
import { forEachSlot, kindOfShape, ShapeKind } from "../../heap/shape.ts";
import { type Address, NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import { ObjectLayout } from "../../runtime/layout.ts";
import type { Vm } from "../../runtime/vm.ts";
import { BULK_WORDS, type Graph, type Recipe } from "./graph.ts";
import type { HeldBytes } from "./held-bytes.ts";

/** For a native. It may be abandoned while classes are initialised, which is before it has any effect. */
export function unpack(vm: Vm, heldBytes: HeldBytes, { recipes, objectCount, words }: Graph): Ref {
  if (objectCount === 0) return NULL;
  const { objects, heap, views } = vm;
  const { i32 } = views;
  const classes = recipes.map((recipe) => prepare(vm, recipe));
  const isCopy = new Uint8Array(objectCount);
  let at = 0;

  function copy({ record }: RuntimeClass): Ref {
    const count = words[at];
    const length = kindOfShape(views, record) < ShapeKind.Instance ? words[at + 2] : 0;
    const object = objects.orOutOfMemory(heap.allocate(record, 4 * count, length));
    if (count >= BULK_WORDS) i32.set(words.subarray(at + 1, at + count), (object >> 2) + 1);
    else for (let i = 1; i < count; i++) i32[(object >> 2) + i] = words[at + i];
    at += count;
    return object;
  }

  function obtain(recipe: Recipe, cls: RuntimeClass): Ref {
    if (recipe.kind === "copy") return copy(cls);
    if (recipe.kind === "class") return cls.mirror;
    if (recipe.kind === "bytes") {
      const wrapper = heldBytes.wrap(recipe.bytes);
      i32[(wrapper + ObjectLayout.Lock) >> 2] = recipe.lock;
      return wrapper;
    }
    const value = views.loadRef(cls.field(recipe.field).offset);
    return recipe.element === undefined ? value : views.loadRef(objects.slotOf(value, recipe.element));
  }

  // The table keeps the objects alive until they refer to one another.
  return vm.handles.holding(objects.newArray(vm.linker.bootClass("[Ljava/lang/Object;"), objectCount), (table) => {
    for (let index = 0; index < objectCount; index++) {
      const recipe = words[at++];
      const object = obtain(recipes[recipe], classes[recipe]);
      isCopy[index] = recipes[recipe].kind === "copy" ? 1 : 0;
      heap.storeRef(objects.slotOf(table(), index), object);
    }
    const built = objects.intsOf(table());
    const link = (slot: Address): void => {
      const position = words[at++];
      if (position !== 0) heap.storeRef(slot, built[position - 1] as Ref);
    };
    for (let index = 0; index < objectCount; index++) if (isCopy[index]) forEachSlot(views, built[index] as Ref, link);
    return built[0] as Ref;
  });
}

function prepare(vm: Vm, recipe: Recipe): RuntimeClass {
  const { linker } = vm;
  const { descriptor } = recipe;
  if (descriptor.length === 1) return linker.bootClass(descriptor);
  // A lambda's class has no file: it comes with the class that holds its code.
  const [host, lambda] = descriptor.replace(/^\[+/, "").split(LAMBDA_INFIX);
  if (lambda !== undefined) linker.findClass(`${host};`, linker.appLoader);
  const cls = linker.loadClass(descriptor, linker.appLoader);
  if (recipe.kind === "copy" && recipe.baseBytes !== cls.baseBytes) {
    throw new GuestError("java.lang.IncompatibleClassChangeError", `${cls.name} has changed since it was sent`);
  }
  if (recipe.kind !== "class" && !cls.isArray) vm.ensureInitialized(cls);
  return cls;
}
