// Starts the VM of a release build. Nothing that this file reaches may import the dex reader or either tier.
import { runtimeOf } from "../../android/limits.ts";
import type { Address, Ref } from "../../heap/views.ts";
import type { Host } from "../../host/host.ts";
import { keepOf, LeftOutError, LeftOutNames } from "../../linker/release/left-out.ts";
import { ReleaseLinker } from "../../linker/release/release-linker.ts";
import { SavedSource } from "../../linker/release/saved-source.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { NativeTable } from "../../runtime/natives.ts";
import { Precompiled } from "../../runtime/precompiled/precompiled.ts";
import type { Vm } from "../../runtime/vm.ts";
import { instantiate } from "../../wasm/link.ts";
import { deviceOptionsOf } from "../device-options.ts";
import { newVm } from "../new-vm.ts";
import { releaseNatives } from "./natives.ts";
import type { Manifest, Payload, ReleaseState } from "./payload.ts";

/** What differs between Node and a browser. */
export interface Platform {
  host(): Host;
  /** Of one of a payload's parts. */
  decode(text: string): Uint8Array<ArrayBuffer>;
}

/** What the script that imports a release build may give it. */
export interface StartOptions {
  /** Parts of the host to replace, such as `writeStdout`. */
  readonly host?: Partial<Host>;
  /** Files that the guest may read, by their absolute paths in its own tree. */
  readonly files?: ReadonlyMap<string, Uint8Array>;
}

export class Release {
  readonly manifest: Manifest;

  constructor(
    private readonly payload: Payload,
    private readonly platform: Platform,
    private readonly moreNatives: NativeTable = {},
  ) {
    this.manifest = JSON.parse(this.readText(payload.length - 1));
  }

  /** Runs `main` in a new VM, and resolves to the exit code. */
  async run(args: readonly string[] = [], options: StartOptions = {}): Promise<number> {
    const vm = this.start(options);
    try {
      return await vm.runMain(this.manifest.mainClass!, args);
    } finally {
      vm.heap.dispose();
    }
  }

  start({ host: given, files }: StartOptions): Vm {
    const { manifest } = this;
    const { binding, state } = manifest;
    const readPart = (index: number): Uint8Array<ArrayBuffer> => this.readPart(index);
    const options = { ...manifest.options, files, host: { ...this.platform.host(), ...given } };
    const device = deviceOptionsOf({ ...binding, runtime: runtimeOf(binding.device) }, options);
    const vm = newVm({ ...options, ...device }, { ...releaseNatives(manifest), ...this.moreNatives });
    instantiate(readPart(manifest.memoryPart), { memory: vm.views.memory });
    restore(vm, state);
    const descriptions = this.readText(manifest.descriptionsPart);
    const [library, ...classPath] = manifest.sources.map(
      (contents) =>
        new SavedSource(contents, descriptions, new LeftOutNames(() => readPart(contents.leftOutPart)), readPart),
    );
    const linker = new ReleaseLinker(vm, library, classPath, state.classes);
    vm.linker = linker;
    const code = new Precompiled(vm, readPart, {
      method: (method) => leftOut("the code", method),
      position: ({ method }) => leftOut("a part", method),
    });
    linker.tables = code.tables;
    vm.interpreter = code;
    vm.compiledFrames = code;
    return vm;
  }

  private readPart(index: number): Uint8Array<ArrayBuffer> {
    return this.platform.decode(this.payload[index]);
  }

  private readText(index: number): string {
    return new TextDecoder().decode(this.readPart(index));
  }
}

const leftOut = (what: string, method: RuntimeMethod): LeftOutError =>
  new LeftOutError(`${what} of ${method}`, keepOf(method.owner, method.name));

function restore(vm: Vm, state: ReleaseState): void {
  vm.heap.adoptImage([{ start: state.heapEnd, end: state.heapEnd }]);
  vm.metadata.top = state.metadataEnd;
  vm.roots.top = state.rootsEnd;
  vm.monitors.hashSeed = state.hashSeed;
  vm.exceptions.fallbackSlot = state.fallbackErrorSlot;
  vm.strings.savedSlotOf = (text) => findLiteral(vm, state, text);
}

function findLiteral({ views, strings }: Vm, { literals }: ReleaseState, text: string): Address | undefined {
  for (let low = literals.start >> 2, high = literals.end >> 2; low < high; ) {
    const middle = (low + high) >> 1;
    const slot = views.i32[middle];
    const found = strings.read(views.i32[slot >> 2] as Ref);
    if (found === text) return slot;
    if (found < text) low = middle + 1;
    else high = middle;
  }
  return undefined;
}
