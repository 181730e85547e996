// Links the four dynamic instructions to static methods, so that both tiers see plain calls. No guest code runs here:
// a bootstrap method, and whatever else may fail or block, runs when the linked method is first called.
import { handleRefOf } from "../../dexer/call-sites.ts";
import { dynamicSiteOf } from "../../dexer/desugar/from-dex.ts";
import { desugarSite, SITE_METHOD } from "../../dexer/desugar/sites.ts";
import { classNameOf, descriptorOf } from "../../formats/classfile/descriptors.ts";
import { type ClassFile, type Constant, type DynamicSite, ReferenceKind } from "../../formats/classfile/model.ts";
import type { Instruction } from "../../formats/dex/instructions.ts";
import { UnsupportedError } from "../../formats/errors.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import { describeMethod, type RuntimeMethod } from "../../runtime/classes/members.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import type { Vm } from "../../runtime/vm.ts";
import { defineBeside, ensureEntryShape, freshName } from "./define.ts";
import { METHOD_HANDLE } from "./generated-class.ts";
import { constantClass, customSiteClass, handleSiteClass } from "./method-handle-sites.ts";
import {
  LIBRARY_SITES_CLASS,
  librarySiteName,
  operationOf,
  VAR_HANDLE,
  varHandleSiteClass,
} from "./var-handle-sites.ts";

/** For invoke-polymorphic and invoke-custom: a static method that takes the site's arguments, the receiver first. */
export function linkDynamicSite(vm: Vm, caller: RuntimeMethod, instruction: Instruction): RuntimeMethod {
  const host = caller.owner;
  return instruction.spec.pool === "call-site"
    ? linkCustom(vm, host, instruction.index)
    : linkPolymorphic(vm, host, instruction);
}

/** For const-method-handle and const-method-type: a static method of no arguments that returns the constant. */
export function linkDynamicConstant(vm: Vm, caller: RuntimeMethod, { spec, index }: Instruction): RuntimeMethod {
  const host = caller.owner;
  const { dex } = host.def!;
  const constant: Constant =
    spec.pool === "proto"
      ? { kind: "method-type", value: dex.proto(index).descriptor }
      : { kind: "method-handle", value: handleRefOf(dex.methodHandle(index)) };
  return linkOnce(host, `${spec.pool} ${index}`, () =>
    defineSite(vm, host, constantClass(freshName(host, "Constant"), host.descriptor, constant)),
  );
}

function linkPolymorphic(vm: Vm, host: RuntimeClass, { index, protoIndex }: Instruction): RuntimeMethod {
  const { dex } = host.def!;
  const { owner, name, proto } = dex.method(index);
  const { descriptor } = dex.proto(protoIndex);

  const operation = owner === VAR_HANDLE ? operationOf(name) : undefined;
  if (operation !== undefined && host.loader.isBoot) {
    return vm.linker.bootClass(descriptorOf(LIBRARY_SITES_CLASS)).method(librarySiteName(operation, descriptor));
  }
  if (operation !== undefined) {
    return linkOnce(host.loader, `${operation}${descriptor}`, () =>
      defineSite(vm, host, varHandleSiteClass(freshName(host, "VarHandle"), operation, descriptor)),
    );
  }
  if (owner === METHOD_HANDLE && (name === "invoke" || name === "invokeExact")) {
    return linkOnce(host.loader, `${name}${descriptor}`, () => {
      ensureEntryShape(vm, descriptor);
      return defineSite(vm, host, handleSiteClass(freshName(host, "Invoke"), descriptor, name === "invokeExact"));
    });
  }
  throw new GuestError("java.lang.VerifyError", `${describeMethod(owner, name, proto)} is not signature polymorphic`);
}

function linkCustom(vm: Vm, host: RuntimeClass, index: number): RuntimeMethod {
  return linkOnce(host, `call-site ${index}`, () => {
    const site = dynamicSiteOf(host.def!.dex, index);
    if (!site) throw new UnsupportedError("a call site whose arguments no class file could hold");
    const desugared = desugarSite(withOwnerKinds(vm, host, site), {
      hostName: classNameOf(host.descriptor),
      className: freshName(host, "Lambda"),
    });
    // It calls whatever the site names, so it must be verified as its host is.
    if (desugared)
      return defineBeside(vm, host, desugared, { trusted: host.isTrusted }).method(SITE_METHOD, site.descriptor);
    ensureEntryShape(vm, site.descriptor);
    return defineSite(vm, host, customSiteClass(freshName(host, "CallSite"), host.descriptor, site));
  });
}

/** Dex does not say whether the owner of a private method is an interface, which decides how a lambda calls it. */
function withOwnerKinds(vm: Vm, host: RuntimeClass, site: DynamicSite): DynamicSite {
  const complete = (argument: Constant): Constant => {
    if (argument.kind !== "method-handle" || argument.value.kind !== ReferenceKind.InvokeSpecial) return argument;
    const { kind, member } = argument.value;
    const ownerIsInterface = vm.linker.loadClass(descriptorOf(member.owner), host.loader).isInterface;
    return { kind: "method-handle", value: { kind, member: { ...member, ownerIsInterface } } };
  };
  return { ...site, arguments: site.arguments.map(complete) };
}

function defineSite(vm: Vm, host: RuntimeClass, cls: ClassFile): RuntimeMethod {
  return defineBeside(vm, host, cls, { trusted: true }).method(SITE_METHOD);
}

const linkedByScope = new WeakMap<object, Map<string, RuntimeMethod>>();

/** The scope is what the code depends on: the calling class, or only the loader that gives its type names meaning. */
function linkOnce(scope: object, key: string, link: () => RuntimeMethod): RuntimeMethod {
  const linked = linkedByScope.get(scope) ?? new Map<string, RuntimeMethod>();
  const method = linked.get(key) ?? link();
  linkedByScope.set(scope, linked.set(key, method));
  return method;
}
