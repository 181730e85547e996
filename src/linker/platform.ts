// Tells our gaps from Android's. What Android lacks too throws as it would there; the rest ends the run.
import { UnsupportedError } from "../formats/errors.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import { binaryNameOf } from "../runtime/classes/names.ts";
import { GuestError } from "../runtime/guest-error.ts";

/** The packages of Android's public API. */
const ANDROID_API =
  /^L(android\/(?!support\/|arch\/|databinding\/)|dalvik\/|java\/(?!applet\/|awt\/(?!font\/)|beans\/(?!(Indexed)?PropertyChange)|rmi\/|lang\/(instrument|management|module)\/|net\/http\/)|javax\/(crypto|microedition\/khronos|net|security\/(auth|cert)|sql|xml\/(datatype|namespace|parsers|transform|validation|xpath))\/|org\/(json|w3c\/dom|xml\/sax|xmlpull\/v1)\/)/;

/** Classes that we write ourselves, and that may lack members that Android's have. */
const PARTIAL_API = /^L(android\/|dalvik\/|java\/lang\/invoke\/|org\/json\/)/;

/** Not on Android, and unsafe in the hands of verified code. */
const INTERNAL = /^L(dexheap\/(?!isolate\/)|jdk\/internal\/)/;

/** They rewrite JVM bytecode, or need a debugger's agent. A test would otherwise fail for some obscure reason. */
const TEST_TOOLS =
  /^L(org\/robolectric\/\w*Runner|net\/bytebuddy\/agent\/ByteBuddyAgent|(org\/mockito|com\/android\/dx)\/.*\/Inline\w*MockMaker|io\/mockk\/proxy\/.*(Jvm|Android)MockKAgentFactory);$/;

export function refuseTestTool(descriptor: string): void {
  if (!TEST_TOOLS.test(descriptor)) return;
  const tool = descriptor.startsWith("Lorg/robolectric") ? "Robolectric" : "inline mocking";
  throw new UnsupportedError(`${tool} (${binaryNameOf(descriptor)})`);
}

export const isAndroidApi = (descriptor: string): boolean => ANDROID_API.test(descriptor);

export const mayLackMembers = (descriptor: string): boolean => PARTIAL_API.test(descriptor);

export const isInternal = (cls: RuntimeClass): boolean => cls.loader.isBoot && INTERNAL.test(cls.descriptor);

export function missingClass(descriptor: string, isNamedByLibrary: boolean): GuestError | UnsupportedError {
  const element = descriptor.replace(/^\[+/, "");
  if (isNamedByLibrary || isAndroidApi(element)) return new UnsupportedError(`the class ${binaryNameOf(element)}`);
  return new GuestError("java.lang.NoClassDefFoundError", `Failed resolution of: ${descriptor}`);
}

export function missingMember(
  caller: RuntimeClass,
  owner: RuntimeClass,
  kind: "Field" | "Method",
  member: string,
): GuestError | UnsupportedError {
  for (let cls: RuntimeClass | undefined = owner; cls; cls = cls.superclass) {
    if (caller.loader.isBoot || (cls.loader.isBoot && mayLackMembers(cls.descriptor))) {
      return new UnsupportedError(`the ${kind.toLowerCase()} ${member}`);
    }
  }
  const message = `No ${kind.toLowerCase()} ${member} in class ${owner.descriptor} or its super classes`;
  return new GuestError(`java.lang.NoSuch${kind}Error`, message);
}
