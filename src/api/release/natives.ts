// The natives of a release build: the usual ones, less those that read dex code or generate classes.
import { UnsupportedError } from "../../formats/errors.ts";
import { NULL, type Ref } from "../../heap/views.ts";
import { LeftOutError, proxyKeyOf } from "../../linker/release/left-out.ts";
import { refuseLoading, savedOf } from "../../linker/release/release-linker.ts";
import { INVOKE_NATIVES } from "../../natives/invoke/index.ts";
import { IO_NATIVES } from "../../natives/io/index.ts";
import { onClass } from "../../natives/lang/classes.ts";
import { langNatives } from "../../natives/lang/index.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import type { NativeTable } from "../../runtime/natives.ts";
import type { Vm } from "../../runtime/vm.ts";
import type { Manifest } from "./payload.ts";

function verify(_vm: Vm, cls: RuntimeClass): void {
  const message = savedOf(cls)?.verifyError;
  if (message !== undefined) throw new GuestError("java.lang.VerifyError", message);
}

export function releaseNatives({ proxies }: Manifest): NativeTable {
  function findProxy(vm: Vm, loaderObject: Ref, _name: Ref, _isPublic: number, mirrors: Ref): Ref {
    const { linker, objects } = vm;
    const loader = linker.loaderOf(loaderObject);
    if (loader.id > linker.appLoader.id)
      throw new UnsupportedError("a proxy in another class loader in a release build");
    const interfaces = objects.elementsOf(mirrors).map((mirror) => vm.classOfMirror(mirror));
    const record = proxies[proxyKeyOf(loader, interfaces)];
    if (record !== undefined) return linker.classAt(record).mirror;
    const names = interfaces.map(({ name }) => name).join();
    throw new LeftOutError(`the proxy class of ${names}`, `proxy:${names}`);
  }

  return {
    ...langNatives(refuseLoading),
    ...IO_NATIVES,
    ...INVOKE_NATIVES,
    "dexheap.vm.Classes.verify": onClass(verify),
    "dexheap.vm.ProxyClass.define": findProxy,
    "java.lang.invoke.DirectHandle.defineEntry": () => NULL,
  };
}
