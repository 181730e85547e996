// The library finds a charset's class by a name that it builds. A build keeps those that the program names.
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import { constantsOf } from "./constants.ts";
import type { Exposure } from "./exposure.ts";

const CHARSET_CLASS = /^Lsun\/nio\/cs\/(ext\/)?\w+;$/;
const LOAD_ALL = [
  "java.nio.charset.Charset.availableCharsets",
  "com.sun.org.apache.xml.internal.serializer.Encodings$EncodingInfos.findCharsetNameFor",
];

export function addCharsets(exposure: Exposure, libraryClasses: readonly string[]): void {
  const { world } = exposure;
  world.reachedNames.when("sun.nio.cs.StandardCharsets.lookup", () => {
    const charset = world.libraryClass("java.nio.charset.Charset");
    const lowerCase = world.facts<string>();
    world.app.strings.each((text) => lowerCase.add(text.toLowerCase()));
    for (const descriptor of libraryClasses.filter((each) => CHARSET_CLASS.test(each))) {
      const cls = world.find(descriptor);
      if (!cls?.isSubtypeOf(charset)) continue;
      const keep = (): void => exposure.construct(cls, 0);
      lowerCase.whenAny(namesOf(exposure, cls), keep);
      world.reachedNames.whenAny(LOAD_ALL, keep);
    }
  });
}

/** Its constructor has its name, and a method of the provider has its aliases. */
function namesOf({ world }: Exposure, cls: RuntimeClass): string[] {
  const simpleName = cls.name.slice(cls.name.lastIndexOf(".") + 1);
  const provider = world.libraryClass("sun.nio.cs.StandardCharsets");
  const methods = [cls.declaredMethod("<init>", "()V"), provider.declaredMethod(`aliases_${simpleName}`)];
  const names = methods.flatMap((method) => (method ? [...constantsOf(world, method).strings] : []));
  return [simpleName, ...names].map((name) => name.toLowerCase());
}
