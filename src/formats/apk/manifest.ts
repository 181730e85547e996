import { InputError } from "../errors.ts";
import { readBinaryXml, type XmlElement } from "./binary-xml.ts";
import type { ResourceValue } from "./chunk.ts";
import { entryName, type FileTree } from "./file-tree.ts";
import { formatResourceId, ResourceTable } from "./resource-table.ts";

export const MANIFEST_PATH = "AndroidManifest.xml";
export const RESOURCES_PATH = "resources.arsc";

/** Resource ids of attributes in the `android:` namespace. */
export const enum AndroidAttribute {
  Label = 0x01010001,
  Name = 0x01010003,
  Debuggable = 0x0101000f,
  Value = 0x01010024,
  Resource = 0x01010025,
  VersionCode = 0x0101021b,
  VersionName = 0x0101021c,
  MinSdkVersion = 0x0101020c,
  TargetSdkVersion = 0x01010270,
  TargetPackage = 0x01010021,
  LargeHeap = 0x0101035a,
}

/** What dexheap needs of an APK's AndroidManifest.xml. Resources are read only if an attribute refers to one. */
export class AppManifest {
  readonly packageName: string;
  /** Undefined if the manifest gives no number. */
  readonly targetSdk: number | undefined;
  private readonly root: XmlElement;
  private readonly application: XmlElement | undefined;

  constructor(private readonly apk: FileTree) {
    const root = readBinaryXml(entryName(apk, MANIFEST_PATH), apk.read(MANIFEST_PATH) ?? new Uint8Array());
    this.root = root;
    this.packageName = textOf(root.attributes.find(({ name }) => name === "package")?.value) ?? "";
    const usesSdk = root.children.find(({ name }) => name === "uses-sdk");
    const target =
      usesSdk &&
      (attributeOf(usesSdk, AndroidAttribute.TargetSdkVersion) ?? attributeOf(usesSdk, AndroidAttribute.MinSdkVersion));
    this.targetSdk = target && "value" in target && typeof target.value === "number" ? target.value : undefined;
    this.application = root.children.find(({ name }) => name === "application");
  }

  /** Whether it instruments another package. */
  get isTest(): boolean {
    return this.elementsAt(["instrumentation"]).some(({ attributes }) =>
      attributes.some(
        ({ resourceId, value }) => resourceId === AndroidAttribute.TargetPackage && textOf(value) !== this.packageName,
      ),
    );
  }

  get isSplit(): boolean {
    return this.root.attributes.some(({ name }) => name === "split");
  }

  /** The lowest describes the process: an app's base APK comes before its splits, and those before a test APK. */
  get rank(): number {
    return 2 * Number(this.isTest) + Number(this.isSplit);
  }

  get applicationClass(): string | undefined {
    return this.application && this.classOf(this.application);
  }

  /** The attribute's value in each element at this path below `<manifest>`. */
  attributes(path: readonly string[], id: AndroidAttribute): ResourceValue[] {
    return this.elementsAt(path).flatMap((element) => attributeOf(element, id) ?? []);
  }

  /** The application's. One that is declared as a resource has its id as its value. */
  metaData(): [name: string, value: ResourceValue][] {
    return this.elementsAt(["application", "meta-data"]).flatMap((element) => {
      const name = textOf(attributeOf(element, AndroidAttribute.Name));
      const resource = attributeOf(element, AndroidAttribute.Resource);
      const value: ResourceValue | undefined =
        resource?.kind === "reference"
          ? { kind: "integer", value: resource.id }
          : attributeOf(element, AndroidAttribute.Value);
      return name !== undefined && value ? [[name, value]] : [];
    });
  }

  /** `android:largeHeap` on `<application>`, as a device of that API level reads it. */
  largeHeap(apiLevel: number): boolean {
    const declared = this.application && attributeOf(this.application, AndroidAttribute.LargeHeap);
    if (declared === undefined) return false;
    const value = declared.kind === "reference" ? this.resolve(declared.id, apiLevel) : declared;
    if (value === undefined || value.kind === "other") {
      const source = declared.kind === "reference" ? ` refers to ${formatResourceId(declared.id)}, which` : "";
      throw new InputError("large-heap-unresolved", {
        problem: `android:largeHeap in ${this.apk.name}${source} has no true or false value at API level ${apiLevel}.`,
        remedy: "Define it in res/values, or decide with --large-heap or --no-large-heap.",
      });
    }
    if (value.kind === "string") return ["true", "TRUE", "1"].includes(value.value);
    return "value" in value && Boolean(value.value);
  }

  /** The binary names of the application class and of its components, in the manifest's order. */
  componentClasses(): string[] {
    if (this.application === undefined) return [];
    const components = this.application.children.filter(({ name }) =>
      /^(activity|service|receiver|provider)$/.test(name),
    );
    return [this.application, ...components].flatMap((element) => this.classOf(element) ?? []);
  }

  private classOf(element: XmlElement): string | undefined {
    const name = textOf(attributeOf(element, AndroidAttribute.Name));
    if (!name) return undefined;
    if (name.startsWith(".")) return this.packageName + name;
    return name.includes(".") ? name : `${this.packageName}.${name}`;
  }

  private elementsAt(path: readonly string[]): XmlElement[] {
    const childrenNamed = (parents: XmlElement[], name: string): XmlElement[] =>
      parents.flatMap(({ children }) => children.filter((child) => child.name === name));
    return path.reduce(childrenNamed, [this.root]);
  }

  private resolve(id: number, apiLevel: number): ResourceValue | undefined {
    const bytes = this.apk.read(RESOURCES_PATH);
    return bytes && new ResourceTable(entryName(this.apk, RESOURCES_PATH), bytes).resolve(id, apiLevel);
  }
}

function attributeOf(element: XmlElement, id: AndroidAttribute): ResourceValue | undefined {
  return element.attributes.find(({ resourceId }) => resourceId === id)?.value;
}

function textOf(value: ResourceValue | undefined): string | undefined {
  return value?.kind === "string" ? value.value : undefined;
}
