// The natives of dexheap.vm.Loaders.
import { InputError } from "../../formats/errors.ts";
import { NULL, type Ref } from "../../heap/views.ts";
import { recordLoaded } from "../../linker/loader-constraints.ts";
import { isAndroidApi } from "../../linker/platform.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { ClassSource, Loader } from "../../runtime/classes/loader.ts";
import { binaryNameOf, descriptorOfBinaryName } from "../../runtime/classes/names.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import type { NativeTable } from "../../runtime/natives.ts";
import type { Vm } from "../../runtime/vm.ts";
import { isInternalClass } from "./hidden-members.ts";
import { newStrings } from "./reflected.ts";

/** Throws InputError unless the bytes are a dex file or an archive. */
export type SourceOpener = (name: string, bytes: Uint8Array) => ClassSource;

type Search = (vm: Vm, descriptor: string, loader: Loader) => RuntimeClass | undefined;

function find(vm: Vm, object: Ref, name: Ref, search: Search): Ref {
  const text = vm.strings.read(name);
  const descriptor = descriptorOfBinaryName(text);
  if (/[[/;]/.test(text) || isInternalClass(descriptor)) return NULL;
  return search(vm, descriptor, vm.linker.loaderOf(object))?.mirror ?? NULL;
}

const loaded: Search = (vm, descriptor, loader) => vm.linker.findLoaded(descriptor, loader);

const withoutGuestCode: Search = (vm, descriptor, loader) =>
  loader.isStandard ? vm.linker.findClass(descriptor, loader) : loaded(vm, descriptor, loader);

const foundByName = new WeakMap<Loader, Map<string, Ref>>();

/** A loader never changes its answer and a mirror never moves, so a repeated `Class.forName` is one look-up. */
function findQuickly(vm: Vm, object: Ref, name: Ref): Ref {
  const loader = vm.linker.loaderOf(object);
  if (!foundByName.has(loader)) foundByName.set(loader, new Map());
  const found = foundByName.get(loader)!;
  const text = vm.strings.read(name);
  const known = found.get(text);
  if (known !== undefined) return known;
  const mirror = find(vm, object, name, withoutGuestCode);
  if (mirror !== NULL) found.set(text, mirror);
  return mirror;
}

function attach({ linker }: Vm, object: Ref, parentObject: Ref, isStandard: number): void {
  const parent = linker.loaderOf(parentObject);
  linker.attach(linker.createLoader(parent, isStandard !== 0 && parent.isStandard), object);
}

function recordInitiated(vm: Vm, object: Ref, mirror: Ref): Ref {
  return recordLoaded(vm.linker.loaderOf(object), vm.classOfMirror(mirror)).mirror;
}

function shareSource(vm: Vm, object: Ref, location: Ref): boolean {
  const name = vm.strings.read(location);
  const source = vm.linker.appLoader.sources.find((each) => each.name === name);
  if (source) vm.linker.loaderOf(object).sources.push(source);
  return source !== undefined;
}

function classNames(vm: Vm, object: Ref): Ref {
  const descriptors = vm.linker.loaderOf(object).sources.flatMap((source) => [...source.classNames()]);
  return newStrings(vm, descriptors.map(binaryNameOf));
}

function defineFrom(vm: Vm, holder: Ref, definer: Ref, name: Ref): Ref {
  const { sources } = vm.linker.loaderOf(holder);
  return find(vm, definer, name, (_vm, descriptor, loader) => {
    const def = sources[0]?.findClass(descriptor);
    return def && (withoutGuestCode(vm, descriptor, loader) ?? vm.linker.defineClass(def, loader));
  });
}

const notedByVm = new WeakMap<Vm, Set<string>>();

/** A program that survives a failed probe may go on to do what it would not on a phone, so the user must know. */
function noteMissing(vm: Vm, name: Ref): void {
  const text = vm.strings.read(name);
  const noted = notedByVm.get(vm) ?? new Set();
  // Libraries probe java.* for newer JDKs, whose classes Android lacks too.
  if (!/^(?!java\.)[\w.$]+$/.test(text) || !isAndroidApi(descriptorOfBinaryName(text)) || noted.has(text)) return;
  notedByVm.set(vm, noted.add(text));
  const note = `dexheap: note: the program looked for ${text}, which Android may have and dexheap lacks.\n`;
  vm.host.writeStderr(new TextEncoder().encode(note));
}

function loadedPackages(vm: Vm): Ref {
  const names = [...vm.linker.bootLoader.classes.values()].flatMap(({ def, name }) =>
    def ? name.slice(0, name.lastIndexOf(".")) : [],
  );
  return newStrings(vm, [...new Set(names)]);
}

export function loaderNatives(openSource: SourceOpener): NativeTable {
  function addSource(vm: Vm, object: Ref, location: Ref, bytes: Ref): void {
    try {
      vm.linker.loaderOf(object).sources.push(openSource(vm.strings.read(location), vm.objects.bytesOf(bytes).slice()));
    } catch (error) {
      throw error instanceof InputError ? new GuestError("java.io.IOException", error.problem) : error;
    }
  }

  return {
    "dexheap.vm.Loaders.attachApp": ({ linker }, object: Ref) => linker.attach(linker.appLoader, object),
    "dexheap.vm.Loaders.attach": attach,
    "dexheap.vm.Loaders.addSource": addSource,
    "dexheap.vm.Loaders.shareSource": shareSource,
    "dexheap.vm.Loaders.recordInitiated": recordInitiated,
    "dexheap.vm.Loaders.noteMissing": noteMissing,
    "dexheap.vm.Loaders.classNames": classNames,
    "dexheap.vm.Loaders.defineFrom": defineFrom,
    "dexheap.vm.Loaders.findBootClass": (vm, name: Ref) => findQuickly(vm, NULL, name),
    "dexheap.vm.Loaders.findLoaded": (vm, object: Ref, name: Ref) => find(vm, object, name, loaded),
    "dexheap.vm.Loaders.findQuickly": findQuickly,
    "dexheap.vm.Loaders.findInSources": (vm, object: Ref, name: Ref) =>
      find(vm, object, name, (_vm, descriptor, loader) => vm.linker.findInSources(descriptor, loader)),
    "jdk.internal.loader.BootLoader.loadedPackages": loadedPackages,
  };
}
