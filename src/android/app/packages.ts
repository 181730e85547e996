// Groups a class path into packages, as installing it would.
import type { ResourceValue } from "../../formats/apk/chunk.ts";
import { entryName, type FileTree } from "../../formats/apk/file-tree.ts";
import { AndroidAttribute, AppManifest, MANIFEST_PATH, RESOURCES_PATH } from "../../formats/apk/manifest.ts";
import { formatResourceId, type ResourceLocale, ResourceTable } from "../../formats/apk/resource-table.ts";
import { UnsupportedError } from "../../formats/errors.ts";
import type { ClassSource } from "../../runtime/classes/loader.ts";

/** For a class path with no APK. */
const DEFAULT_PACKAGE_NAME = "dexheap";

type JsonValue = null | string | number | boolean | JsonValue[];

const filesOf = (source: ClassSource): FileTree => ({
  name: source.name,
  names: () => [...source.resourceNames()],
  has: (path) => source.resource(path) !== undefined,
  read: (path) => source.resource(path),
});

/** The app comes first. */
export function packagesOf(classPath: readonly ClassSource[], apiLevel: number): Package[] {
  // A jar may carry a manifest as text, which makes it no APK.
  const apks = classPath.filter((source) => source.resource(MANIFEST_PATH)?.[1] === 0);
  if (apks.length === 0) return [new Package(undefined, classPath, apiLevel)];
  const parts = apks.map((source) => ({ source, manifest: new AppManifest(filesOf(source)) }));
  parts.sort((a, b) => a.manifest.rank - b.manifest.rank);
  return [...new Set(parts.map(({ manifest }) => manifest.packageName))].map((name) => {
    const own = parts.filter(({ manifest }) => manifest.packageName === name);
    const sources = own.map(({ source }) => source);
    return new Package(own[0].manifest, sources, apiLevel);
  });
}

export class Package {
  private knownTable: ResourceTable | undefined;

  constructor(
    private readonly manifest: AppManifest | undefined,
    /** The base first. */
    readonly sources: readonly ClassSource[],
    private readonly apiLevel: number,
  ) {}

  /** What dexheap.android.InstalledPackage reads. */
  facts(pathOf: (source: ClassSource) => string): object {
    const { manifest } = this;
    const value = (path: string[], attribute: AndroidAttribute): JsonValue | undefined => {
      const [declared] = manifest?.attributes(path, attribute) ?? [];
      return declared && (this.plain(declared, undefined, true) ?? undefined);
    };
    const metaData = (manifest?.metaData() ?? []).map(([name, each]) => [name, this.plain(each, undefined, true)]);
    const [path = "", ...splitPaths] = this.sources.map(pathOf);
    return {
      path,
      splitPaths: manifest ? splitPaths : [],
      packageName: manifest?.packageName ?? DEFAULT_PACKAGE_NAME,
      isTest: manifest?.isTest,
      className: manifest?.applicationClass,
      targetSdk: manifest?.targetSdk,
      minSdk: value(["uses-sdk"], AndroidAttribute.MinSdkVersion),
      versionCode: value([], AndroidAttribute.VersionCode),
      versionName: value([], AndroidAttribute.VersionName),
      label: value(["application"], AndroidAttribute.Label),
      debuggable: value(["application"], AndroidAttribute.Debuggable),
      largeHeap: value(["application"], AndroidAttribute.LargeHeap),
      permissions:
        manifest?.attributes(["uses-permission"], AndroidAttribute.Name).map((each) => this.plain(each)) ?? [],
      metaData: Object.fromEntries(metaData.filter(([, each]) => each !== null)),
    };
  }

  read(path: string): Uint8Array | undefined {
    let bytes: Uint8Array | undefined;
    for (const source of this.sources) bytes ??= source.resource(path);
    return bytes;
  }

  /** `directory` ends in a slash. */
  list(directory: string): string[] {
    const paths = this.sources
      .flatMap((source) => [...source.resourceNames()])
      .filter((path) => path.startsWith(directory));
    return [...new Set(paths.map((path) => path.slice(directory.length).split("/", 1)[0]))].sort();
  }

  resource(id: number, locale: ResourceLocale): JsonValue {
    return this.plain({ kind: "reference", id }, locale);
  }

  /** Of all the splits. */
  get table(): ResourceTable | undefined {
    for (const source of this.knownTable ? [] : this.sources) {
      const bytes = source.resource(RESOURCES_PATH);
      const name = entryName(filesOf(source), RESOURCES_PATH);
      if (bytes && this.knownTable) this.knownTable.addSplit(name, bytes);
      else if (bytes) this.knownTable = new ResourceTable(name, bytes);
    }
    return this.knownTable;
  }

  /** A manifest's values that cannot be read are left out, since most programs never ask for them. */
  private plain(declared: ResourceValue, locale?: ResourceLocale, isOptional = false, isItem = false): JsonValue {
    const value = declared.kind === "reference" ? this.table?.resolve(declared.id, this.apiLevel, locale) : declared;
    if (value && "value" in value) return value.value;
    if (value?.kind === "other" && value.items && !isItem) {
      return value.items.map((item) => this.plain(item, locale, isOptional, true));
    }
    const id = declared.kind === "reference" ? declared.id : undefined;
    const exists = value ? value.kind === "other" : id !== undefined && this.table?.has(id);
    if (!exists || isOptional) return null;
    const which = id === undefined ? "a resource" : `the resource ${formatResourceId(id)}`;
    throw new UnsupportedError(`${which}, which depends on a screen or is no text, whole number or flag`);
  }
}
