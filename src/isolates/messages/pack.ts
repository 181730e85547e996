// Copies all that a message reaches out of the heap. Nothing here allocates, so addresses hold still.

import { forEachSlot, sizeOf } from "../../heap/shape.ts";
import { type Address, NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField } from "../../runtime/classes/members.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import { classNameInSource, fieldNameInSource, instanceFieldsOf } from "../../runtime/inspection.ts";
import { LockWord, ObjectLayout } from "../../runtime/layout.ts";
import type { Vm } from "../../runtime/vm.ts";
import { BULK_WORDS, type GraphParcel, type Recipe, UNSENDABLE } from "./graph.ts";
import type { HeldBytes } from "./held-bytes.ts";
import { formatPath } from "./paths.ts";
import { constantFieldsNear, findConstants, TRANSFERABLE_BYTES, whyUnknown, whyUnsendable } from "./sendable.ts";

/** No lock word has this state otherwise. It marks an object as seen, and the payload is then its position. */
const SEEN = LockWord.StateMask;

/** Of a copy, which keeps the identity hash and no lock. */
const lockWordOf = (hash: number): number => hash && (hash << LockWord.PayloadShift) | LockWord.Hashed;

/** What holds for a class in every message. */
interface Traits {
  readonly refusal: string | undefined;
  readonly constantFields: readonly RuntimeField[];
  /** Of a Throwable's frames, which are addresses until they are resolved; else 0. */
  readonly backtraceOffset: number;
}

export class Packer {
  private readonly traits = new Map<RuntimeClass, Traits>();

  constructor(
    readonly vm: Vm,
    readonly heldBytes: HeldBytes,
  ) {}

  /** For a native, whose argument at `position` is the message. It may be abandoned, and run again. */
  pack(position: number): GraphParcel {
    const { vm } = this;
    const trace = new Trace(this, vm.argument(position));
    if (trace.unresolved.length === 0) return trace.toParcel();
    const throwables = vm.objects.newArray(vm.linker.bootClass("[Ljava/lang/Object;"), trace.unresolved.length);
    // That may have moved them, but a second trace finds the same ones.
    const { unresolved } = new Trace(this, vm.argument(position));
    for (const [index, each] of unresolved.entries()) vm.heap.storeRef(vm.objects.slotOf(throwables, index), each);
    const resolve = vm.linker.bootClass("Ldexheap/vm/Isolates;").method("resolveTraces");
    return vm.stack.callThenRetry(resolve, [throwables], { returned() {} });
  }

  traitsOf(cls: RuntimeClass): Traits {
    let traits = this.traits.get(cls);
    if (!traits) {
      const throwable = this.vm.linker.bootClass("Ljava/lang/Throwable;");
      const backtraceOffset = cls.isSubtypeOf(throwable) ? throwable.field("backtrace").offset : 0;
      traits = { refusal: whyUnsendable(this.vm, cls), constantFields: constantFieldsNear(cls), backtraceOffset };
      this.traits.set(cls, traits);
    }
    return traits;
  }
}

/** What holds for a class in one message. */
interface Usage extends Traits {
  readonly cls: RuntimeClass;
  /** Whether every object of it is a plain copy, unless it is a constant. */
  readonly isOrdinary: boolean;
  hasConstants: boolean;
  recipe: number;
}

/** One breadth-first walk, so that depth costs no stack and a path is a shortest one. */
class Trace {
  readonly unresolved: Ref[] = [];

  private readonly vm: Vm;
  private readonly objects: Ref[] = [];
  private readonly locks: number[] = [];
  private readonly recipeOf: number[] = [];
  private readonly edges: number[] = [];
  private readonly recipes: Recipe[] = [];
  private readonly usages = new Map<Address, Usage>();
  private readonly constants = new Map<Ref, Recipe>();
  private readonly constantClasses = new Set<Address>();
  private readonly transferred: Ref[] = [];
  private copiedWords = 0;

  constructor(
    private readonly packer: Packer,
    message: Ref,
  ) {
    this.vm = packer.vm;
    const { views } = this.vm;
    const follow = (slot: Address): void => void this.edges.push(this.positionOf(views.loadRef(slot)));
    try {
      this.positionOf(message);
      for (const object of this.objects) {
        const recipe = this.chooseRecipe(object);
        this.recipeOf.push(recipe);
        if (this.recipes[recipe].kind !== "copy") continue;
        this.copiedWords += sizeOf(views, object) >> 2;
        forEachSlot(views, object, follow);
      }
    } finally {
      this.restoreLocks();
    }
  }

  toParcel(): GraphParcel {
    const { objects, recipes, edges, vm } = this;
    const { views } = vm;
    const { i32 } = views;
    const words = new Int32Array(objects.length + this.copiedWords + edges.length);
    let at = 0;
    let shift = 0;
    const clear = (slot: Address): void => {
      words[(slot >> 2) + shift] = NULL;
    };
    for (let index = 0; index < objects.length; index++) {
      const object = objects[index];
      words[at++] = this.recipeOf[index];
      if (recipes[this.recipeOf[index]].kind !== "copy") continue;
      const first = object >> 2;
      const count = sizeOf(views, object) >> 2;
      shift = at - first;
      if (count >= BULK_WORDS) words.set(i32.subarray(first, first + count), at);
      else for (let i = 2; i < count; i++) words[at + i] = i32[first + i];
      const hash = vm.monitors.hashIn(i32[first + 1]);
      words[at] = count;
      words[at + 1] = (i32[first + 1] & LockWord.StringFlags) | lockWordOf(hash);
      forEachSlot(views, object, clear);
      at += count;
    }
    words.set(edges, at);
    const arrays = [words, ...this.transferred.map((each) => this.packer.heldBytes.take(each))];
    return {
      body: { recipes, objectCount: objects.length, words },
      sizeBytes: arrays.reduce((total, { byteLength }) => total + byteLength, 0),
      buffers: arrays.map(({ buffer }) => buffer),
    };
  }

  private positionOf(object: Ref): number {
    if (object === NULL) return 0;
    const { i32 } = this.vm.views;
    const lock = i32[(object + ObjectLayout.Lock) >> 2];
    if ((lock & SEEN) === SEEN) return lock >>> LockWord.PayloadShift;
    this.locks.push(lock);
    const position = this.objects.push(object);
    i32[(object + ObjectLayout.Lock) >> 2] = (position << LockWord.PayloadShift) | SEEN | (lock & LockWord.StringFlags);
    return position;
  }

  private restoreLocks(): void {
    const { objects, locks } = this;
    const { i32 } = this.vm.views;
    for (let i = 0; i < objects.length; i++) i32[(objects[i] + ObjectLayout.Lock) >> 2] = locks[i];
  }

  private chooseRecipe(object: Ref): number {
    const { vm, recipes } = this;
    const usage = this.usageOf(object);
    const { cls } = usage;
    const constant = usage.hasConstants ? this.constants.get(object) : undefined;
    if (constant) return recipes.push(constant) - 1;
    if (!usage.isOrdinary) return recipes.push(this.specialRecipe(object, usage)) - 1;
    if (usage.backtraceOffset && vm.views.loadRef(object + usage.backtraceOffset)) this.unresolved.push(object);
    if (usage.recipe < 0) {
      usage.recipe = recipes.push({ kind: "copy", descriptor: cls.descriptor, baseBytes: cls.baseBytes }) - 1;
    }
    return usage.recipe;
  }

  private specialRecipe(object: Ref, { cls, refusal }: Usage): Recipe {
    if (cls.descriptor === TRANSFERABLE_BYTES) {
      const bytes = this.packer.heldBytes.peek(object) ?? this.refuse("its bytes have already been sent or taken");
      this.transferred.push(object);
      return { kind: "bytes", descriptor: cls.descriptor, bytes, lock: lockWordOf(this.hashOf(object)) };
    }
    if (refusal !== undefined) this.refuse(refusal);
    const named = this.vm.classOfMirror(object);
    const unknown = whyUnknown(this.vm, named);
    return unknown === undefined ? { kind: "class", descriptor: named.descriptor } : this.refuse(unknown);
  }

  private usageOf(object: Ref): Usage {
    const record = this.vm.views.i32[object >> 2];
    const known = this.usages.get(record);
    if (known) return known;
    const cls = this.vm.classOf(object);
    const traits = this.packer.traitsOf(cls);
    const isOrdinary = traits.refusal === undefined && cls.descriptor !== "Ljava/lang/Class;";
    const usage = { ...traits, cls, isOrdinary, hasConstants: this.constantClasses.has(record), recipe: -1 };
    this.usages.set(record, usage);
    for (const field of traits.constantFields) this.addConstants(field);
    return usage;
  }

  private addConstants(field: RuntimeField): void {
    const { i32 } = this.vm.views;
    findConstants(
      this.vm,
      field,
      (constant) => this.hashOf(constant),
      (constant, recipe) => {
        this.constants.set(constant, recipe);
        this.constantClasses.add(i32[constant >> 2]);
        const usage = this.usages.get(i32[constant >> 2]);
        if (usage) usage.hasConstants = true;
      },
    );
  }

  /** Sees through the mark. */
  private hashOf(object: Ref): number {
    const lock = this.vm.views.i32[(object + ObjectLayout.Lock) >> 2];
    return this.vm.monitors.hashIn((lock & SEEN) === SEEN ? this.locks[(lock >>> LockWord.PayloadShift) - 1] : lock);
  }

  /** For the object whose recipe is being chosen. */
  private refuse(reason: string): never {
    const { vm, objects } = this;
    const refused = objects[this.recipeOf.length];
    // The first slot that leads to an object is the one by which it was found.
    const origins = new Map<Ref, [holder: Ref, slot: Address]>();
    this.recipeOf.forEach((recipe, index) => {
      if (this.recipes[recipe].kind !== "copy") return;
      forEachSlot(vm.views, objects[index], (slot) => {
        if (!origins.has(vm.views.loadRef(slot))) origins.set(vm.views.loadRef(slot), [objects[index], slot]);
      });
    });
    const steps: string[] = [];
    for (let object = refused; object !== objects[0]; object = origins.get(object)![0]) {
      steps.push(stepOf(vm, ...origins.get(object)!));
    }
    const nameOf = (object: Ref): string => classNameInSource(vm, vm.classOf(object));
    const path = formatPath(nameOf(objects[0]), steps.reverse());
    throw new GuestError(UNSENDABLE, `Cannot send the ${nameOf(refused)} at ${path}: ${reason}`);
  }
}

function stepOf(vm: Vm, holder: Ref, slot: Address): string {
  const field = instanceFieldsOf(vm.classOf(holder)).find(({ offset }) => offset === slot - holder);
  return field ? `.${fieldNameInSource(vm, field)}` : `[${(slot - vm.objects.slotOf(holder, 0)) >> 2}]`;
}
