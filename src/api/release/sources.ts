// What a release build keeps of the class library and of each entry of the class path.
import { failureOf } from "../../compiler/release/method-table.ts";
import type { Program } from "../../linker/reachability/find-reachable.ts";
import { describeClass } from "../../linker/release/describe-classes.ts";
import { LeftOutNames } from "../../linker/release/left-out.ts";
import { encodeSavedClass } from "../../linker/release/saved-class.ts";
import type { SourceContents } from "../../linker/release/saved-source.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { ClassSource, Loader } from "../../runtime/classes/loader.ts";
import { lastNameOf } from "../../runtime/classes/loader.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";

const CODE_FILE = /\.class$|^classes\d*\.dex$/;
const READS_RESOURCES = [
  "dexheap.io.Resources.locate",
  "dexheap.io.Resources.read",
  "dexheap.android.InstalledPackage.describe",
];

/** `addPart` stores bytes, and returns their number. */
export function saveSources(
  program: Program,
  known: ReadonlySet<RuntimeMethod>,
  addPart: (bytes: Uint8Array) => number,
): { sources: SourceContents[]; descriptions: string } {
  const { world } = program;
  const { bootLoader, appLoader } = world.vm.linker;
  const isWantedByLibrary = libraryResourceTest(program);
  const readsResources = READS_RESOURCES.some((name) => world.reachedNames.has(name));
  let descriptions = "";

  function describe(cls: RuntimeClass): [string, [number, number]] {
    const start = descriptions.length;
    descriptions += encodeSavedClass(describeClass(program, known, cls));
    return [cls.descriptor, [start, descriptions.length]];
  }

  function save(source: ClassSource, loader: Loader): SourceContents {
    const classes = [...world.classes].filter((cls) => cls.def && cls.loader === loader && sourceOf(cls) === source);
    const paths = [...source.resourceNames()];
    const isKept = (path: string): boolean =>
      program.resources.has(path) ||
      (loader.isBoot ? isWantedByLibrary(path) : readsResources && !CODE_FILE.test(path));
    const kept = new Set([...classes.map(({ descriptor }) => descriptor), ...paths.filter(isKept)]);
    const unlinkable = [...world.unlinkable].filter(([descriptor]) => source.findClass(descriptor));
    const name = lastNameOf(source.name);
    return {
      name,
      classes: Object.fromEntries(classes.map(describe)),
      resources: Object.fromEntries(paths.filter(isKept).map((path) => [path, addPart(source.resource(path)!)])),
      unlinkable: Object.fromEntries(unlinkable.map(([descriptor, failure]) => [descriptor, failureOf(failure)])),
      leftOutPart: addPart(LeftOutNames.encode([...source.classNames(), ...paths].filter((each) => !kept.has(each)))),
      sizeBytes: source.bytes?.length,
      filePart: source.bytes && program.files.has(name) ? addPart(source.bytes) : undefined,
    };
  }

  const sources = [bootLoader, appLoader].flatMap((loader) => loader.sources.map((source) => save(source, loader)));
  return { sources, descriptions };
}

/** A generated class counts as its host's, or else as the first entry's. */
function sourceOf(cls: RuntimeClass): ClassSource {
  const { descriptor, loader } = cls.host ?? cls;
  return loader.sources.find((source) => source.findClass(descriptor)) ?? loader.sources[0];
}

/** The library builds its paths of pieces, of which one is the file's name, with or without its ending and locale. */
function libraryResourceTest({ world, locales }: Program): (path: string) => boolean {
  const texts = [...world.library.strings.all, ...world.app.strings.all];
  const pieces = new Set(texts.flatMap((text) => [text.replace(/^.*\//s, ""), text.replace(/^.*\./s, "")]));
  const classes = new Set([...world.classes].map(({ name }) => name));
  const reads = ["dexheap.io.Resources.read", "dexheap.io.Posix.open"].some((name) => world.reachedNames.has(name));
  return (path) => {
    const name = path.replace(/^.*\//, "");
    if (path.startsWith("META-INF/services/")) return reads && classes.has(name);
    const [, stem, language] = /^(.*?)(?:_([a-z]{2})(?:_\w+)?)?(?:\.\w+)?$/.exec(name)!;
    return reads && (pieces.has(name) || pieces.has(stem)) && (language === undefined || locales.has(language));
  };
}
