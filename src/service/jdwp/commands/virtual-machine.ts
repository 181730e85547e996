import { NULL, type Ref } from "../../../heap/views.ts";
import type { RuntimeClass } from "../../../runtime/classes/class.ts";
import type { Vm } from "../../../runtime/vm.ts";
import { EventKind } from "../protocol.ts";
import { type Exchange, LATER } from "../session.ts";
import { ID_BYTES } from "../wire.ts";
import type { Commands } from "./index.ts";
import { withOverdraft } from "./invoke.ts";
import { parentOf } from "./threads.ts";
import { genericSignatureOf } from "./types.ts";

/** By their positions in the reply. */
const enum Capability {
  WatchFieldModification = 0,
  WatchFieldAccess = 1,
  GetSyntheticAttribute = 3,
  UseInstanceFilters = 11,
  GetSourceDebugExtension = 12,
  RequestVmDeathEvent = 13,
  UseSourceNameFilters = 18,
  OldCount = 7,
  NewCount = 32,
}

function writeCapabilities({ out }: Exchange, count: number): void {
  const offered = [
    Capability.WatchFieldModification,
    Capability.WatchFieldAccess,
    Capability.GetSyntheticAttribute,
    Capability.UseInstanceFilters,
    Capability.GetSourceDebugExtension,
    Capability.RequestVmDeathEvent,
    Capability.UseSourceNameFilters,
  ];
  for (let each = 0; each < count; each++) out.byte(offered.includes(each));
}

export const referenceTypesOf = (vm: Vm): RuntimeClass[] => vm.linker.allClasses().filter((cls) => !cls.isPrimitive);

function systemGroup({ vm }: Exchange): Ref {
  const daemon = vm.views.loadRef(vm.linker.bootClass("Ldexheap/vm/References;").field("queueDaemon").offset);
  let group = vm.views.loadRef(vm.objects.fieldOf(daemon, "group"));
  while (parentOf(vm, group) !== NULL) group = parentOf(vm, group);
  return group;
}

export const VM_COMMANDS: Commands = {
  // IDEs take the name to mean that code indices and variables are those of dex. JDWP 9 would add modules.
  "1.1 Version": ({ out }) => out.string("dexheap").int(1).int(8).string("17").string("Dalvik"),
  "1.2 ClassesBySignature"({ vm, input, out }) {
    const descriptor = input.string();
    const classes = referenceTypesOf(vm).filter((cls) => cls.descriptor === descriptor);
    out.list(classes, (cls) => out.taggedClass(cls).status(cls));
  },
  "1.3 AllClasses": ({ vm, out }) =>
    out.list(referenceTypesOf(vm), (cls) => out.taggedClass(cls).string(cls.descriptor).status(cls)),
  "1.4 AllThreads": ({ session: { threads }, out }) =>
    out.list(threads.all(), (thread) => out.object(threads.objectOf(thread))),
  "1.5 TopLevelThreadGroups": (exchange) => exchange.out.int(1).object(systemGroup(exchange)),
  "1.6 Dispose"({ session, reply }) {
    reply();
    session.close();
    return LATER;
  },
  "1.7 IDSizes": ({ out }) => out.int(ID_BYTES).int(ID_BYTES).int(ID_BYTES).int(ID_BYTES).int(ID_BYTES),
  "1.8 Suspend": ({ session }) => session.threads.suspend(),
  "1.9 Resume": ({ session }) => session.resume(),
  "1.10 Exit": ({ vm, input }) => vm.scheduler.exit(input.int()),
  "1.11 CreateString"({ session, vm, input, out }) {
    out.object(session.ids.objects.keepFresh(withOverdraft(vm, () => vm.strings.create(input.string()))));
  },
  "1.12 Capabilities": (exchange) => writeCapabilities(exchange, Capability.OldCount),
  "1.13 ClassPaths": ({ vm, out }) =>
    out
      .string("")
      .list(vm.linker.appLoader.sources, ({ name }) => out.string(name))
      .int(0),
  // An id costs a word, and is freed when its object dies.
  "1.14 DisposeObjects"() {},
  "1.15 HoldEvents": ({ session }) => session.threads.freeze(true),
  "1.16 ReleaseEvents": ({ session }) => session.threads.freeze(false),
  "1.17 CapabilitiesNew": (exchange) => writeCapabilities(exchange, Capability.NewCount),
  "1.20 AllClassesWithGeneric": ({ vm, out }) =>
    out.list(referenceTypesOf(vm), (cls) =>
      out.taggedClass(cls).string(cls.descriptor).string(genericSignatureOf(cls)).status(cls),
    ),

  "15.1 Set": ({ session, input, out }) => out.int(session.events.add(input)),
  "15.2 Clear"({ session, input }) {
    const [kind, id] = [input.byte(), input.int()];
    session.events.remove((request) => request.kind === kind && request.id === id);
  },
  "15.3 ClearAllBreakpoints": ({ session }) => session.events.remove(({ kind }) => kind === EventKind.Breakpoint),
};
