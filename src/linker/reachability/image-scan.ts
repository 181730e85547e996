// The objects of the boot image that reachable code can get at, and what their classes need.
import { isReferenceType } from "../../formats/classfile/descriptors.ts";
import { forEachSlot } from "../../heap/shape.ts";
import { type Address, NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import { ClassState } from "../../runtime/layout.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import type { Exposure } from "../reflection/exposure.ts";
import type { Facts } from "./facts.ts";
import { orFailure, type World } from "./world.ts";

/** Fields of Class that fill again on demand, and would bring every member that the boot has reflected on. */
const MIRROR_CACHES = ["reflectionData", "namedMembers", "cachedConstructor", "annotationData", "genericInfo"];

const MEMBER_CLASS = /^Ljava\/lang\/reflect\/(Field|Method|Constructor);$/;

export class ImageScan {
  readonly objects: Facts<Ref>;
  /** The roots that keep their contents. */
  readonly slots = new Set<Address>();

  constructor(
    private readonly world: World,
    private readonly exposure: Exposure,
  ) {
    const { vm } = world;
    this.objects = world.facts();
    this.objects.each((object) => this.visit(object));
    world.kept.each((cls) => this.objects.add(cls.mirror));
    // The constants of a static field are stored now, so that the image need not describe them.
    world.kept.each((cls) => cls.state === ClassState.Loaded && this.storeConstants(cls));
    world.readStatics.each((field) => isReferenceType(field.type) && this.addSlot(field.offset));
    world.literals.each((text) => this.addSlot(vm.strings.literalSlot(text)));
    this.addSlot(vm.exceptions.fallbackSlot);
    this.addSlot(vm.linker.appLoader.slot);
  }

  addSlot(slot: Address): void {
    this.slots.add(slot);
    this.addHeld(slot);
  }

  private storeConstants(cls: RuntimeClass): void {
    orFailure(() => this.world.vm.linker.setStaticValues(cls));
  }

  private addHeld(slot: Address): void {
    const held = this.world.vm.views.loadRef(slot);
    if (held !== NULL) this.objects.add(held);
  }

  private visit(object: Ref): void {
    const { world } = this;
    const { vm } = world;
    const cls = vm.classOf(object);
    if (cls.isArray) world.keep(cls);
    else world.instantiate(cls);
    if (cls.descriptor === STRING_DESCRIPTOR) return void world.library.strings.add(vm.strings.read(object));
    if (MEMBER_CLASS.test(cls.descriptor)) this.visitMember(object, cls.name.endsWith("Field"));
    if (cls.descriptor === "Ljava/lang/Class;") {
      world.keep(vm.classOfMirror(object));
      for (const name of MIRROR_CACHES) vm.views.i32[vm.objects.fieldOf(object, name) >> 2] = NULL;
    }
    forEachSlot(vm.views, object, (slot) => this.addHeld(slot));
  }

  private visitMember(member: Ref, isField: boolean): void {
    const { views, objects } = this.world.vm;
    const owner = this.world.vm.classOfMirror(views.loadRef(objects.fieldOf(member, "clazz")));
    const slot = views.i32[objects.fieldOf(member, "slot") >> 2];
    if (isField) this.exposure.access(owner.fields[slot]);
    else this.exposure.call(owner.methods[slot]);
  }
}
