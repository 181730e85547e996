import { NULL, type Ref } from "../../heap/views.ts";
import type { NativeTable } from "../../runtime/natives.ts";
import { textOf } from "./guest-bytes.ts";
import { locationsOf } from "./locations.ts";

export const RESOURCE_NATIVES: NativeTable = {
  "dexheap.io.Resources.locate": (vm, loaderId: number, name: Ref, skip: number) => {
    const path = textOf(vm, name);
    let remaining = skip;
    const source = vm.linker.loaders[loaderId]?.sources.find((each) => each.resource(path) && remaining-- === 0);
    return vm.strings.create(source && locationsOf(vm).of(source));
  },
  "dexheap.android.Domains.locationOf": (vm, mirror: Ref) => {
    const cls = vm.classOfMirror(mirror);
    const { loader, descriptor } = cls.host ?? cls;
    const source = loader.sources.find((each) => each.findClass(descriptor));
    return vm.strings.create(source && locationsOf(vm).of(source));
  },
  "dexheap.io.Resources.isLocation": (vm, location: Ref) =>
    locationsOf(vm).sourceAt(textOf(vm, location)) !== undefined,
  "dexheap.io.Resources.read": (vm, location: Ref, name: Ref) => {
    const bytes = locationsOf(vm).sourceAt(textOf(vm, location))?.resource(textOf(vm, name));
    return bytes ? vm.objects.newBytes(bytes) : NULL;
  },
  "dexheap.io.Resources.classPath": (vm) =>
    vm.strings.create(vm.linker.appLoader.sources.map((source) => locationsOf(vm).of(source)).join(":")),
};
