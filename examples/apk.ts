import { zipSync } from "fflate";
import type { XmlAttribute } from "../src/formats/apk/binary-xml.ts";
import type { ResourceValue } from "../src/formats/apk/chunk.ts";
import { AndroidAttribute, MANIFEST_PATH } from "../src/formats/apk/manifest.ts";
import { writeBinaryXml } from "./binary-xml.ts";

/** The first release whose runtime takes default methods and method handles. */
const MIN_API_LEVEL = 26;

/** An unsigned APK of the given files, with a manifest that has `android:largeHeap` if a value is given. */
export function packApk(packageName: string, files: Record<string, Uint8Array>, largeHeap?: ResourceValue): Uint8Array {
  const minSdkVersion: XmlAttribute = {
    name: "minSdkVersion",
    resourceId: AndroidAttribute.MinSdkVersion,
    value: { kind: "integer", value: MIN_API_LEVEL },
  };
  const flags = largeHeap ? [{ name: "largeHeap", resourceId: AndroidAttribute.LargeHeap, value: largeHeap }] : [];
  const manifest = writeBinaryXml({
    name: "manifest",
    attributes: [{ name: "package", resourceId: 0, value: { kind: "string", value: packageName } }],
    children: [
      { name: "uses-sdk", attributes: [minSdkVersion], children: [] },
      { name: "application", attributes: flags, children: [] },
    ],
  });
  return zipSync({ [MANIFEST_PATH]: manifest, ...files });
}
