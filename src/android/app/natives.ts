// The natives of dexheap.android.InstalledPackage and EntryStream.
import { signerCertificates } from "../../formats/apk/signing-block.ts";
import type { Ref } from "../../heap/views.ts";
import { arrayRange, textOf } from "../../natives/io/guest-bytes.ts";
import { locationsOf } from "../../natives/io/locations.ts";
import { perVm } from "../../natives/io/per-vm.ts";
import { newStrings } from "../../natives/lang/reflected.ts";
import type { NativeTable } from "../../runtime/natives.ts";
import type { Vm } from "../../runtime/vm.ts";
import { packagesOf } from "./packages.ts";

const packages = perVm((vm) =>
  packagesOf(vm.linker.appLoader.sources, Number(vm.options.properties["ro.build.version.sdk"])),
);

/** Each file is unpacked once, however often it is opened. */
const entries = perVm(() => ({ handles: new Map<string, number>(), contents: [] as Uint8Array[] }));

function openEntry(vm: Vm, index: number, name: Ref): number {
  const { handles, contents } = entries(vm);
  const path = textOf(vm, name);
  const key = `${index} ${path}`;
  const bytes = handles.has(key) ? undefined : packages(vm)[index].read(path);
  if (bytes) handles.set(key, contents.push(bytes) - 1);
  return handles.get(key) ?? -1;
}

function blockCertificates(vm: Vm, index: number): Ref {
  const [base] = packages(vm)[index].sources;
  const file = base?.resource("AndroidManifest.xml") && (base.bytes ?? base.file?.load());
  const certificates = file ? signerCertificates(base.name, file) : [];
  return vm.objects.newArrayOf(vm.linker.bootClass("[B"), certificates, (bytes) => vm.objects.newBytes(bytes));
}

export const APP_NATIVES: NativeTable = {
  "dexheap.android.InstalledPackage.describe": (vm, index: number) =>
    vm.strings.create(JSON.stringify(packages(vm)[index]?.facts((source) => locationsOf(vm).of(source)))),
  "dexheap.android.InstalledPackage.resolve": (vm, index: number, id: number, language: Ref, country: Ref) => {
    const locale = { language: textOf(vm, language), country: textOf(vm, country) };
    return vm.strings.create(JSON.stringify(packages(vm)[index].resource(id >>> 0, locale)));
  },
  "dexheap.android.InstalledPackage.findIdentifier": (vm, index: number, name: Ref) =>
    packages(vm)[index].table?.identifier(textOf(vm, name)) ?? 0,
  "dexheap.android.InstalledPackage.openEntry": openEntry,
  "dexheap.android.InstalledPackage.listEntries": (vm, index: number, directory: Ref) =>
    newStrings(vm, packages(vm)[index].list(textOf(vm, directory))),
  "dexheap.android.InstalledPackage.blockCertificates": blockCertificates,
  "dexheap.android.EntryStream.size": (vm, handle: number) => entries(vm).contents[handle].length,
  "dexheap.android.EntryStream.byteAt": (vm, handle: number, at: number) => entries(vm).contents[handle][at],
  "dexheap.android.EntryStream.copy": (vm, handle: number, at: number, into: Ref, offset: number, count: number) =>
    arrayRange(vm, into, offset, count).set(entries(vm).contents[handle].subarray(at, at + count)),
};
