// The library's reflective methods, by qualified name and by what a call of them may need.

const of = (owner: string, names: string): string[] => names.split(" ").map((name) => `${owner}.${name}`);
const ofClass = (names: string): string[] => of("java.lang.Class", names);
const ofLookup = (names: string): string[] => of("java.lang.invoke.MethodHandles$Lookup", names);

export const FINDS_CLASS = [
  ...ofClass("forName"),
  ...ofLookup("findClass"),
  ...of("java.lang.ClassLoader", "loadClass findSystemClass"),
  "java.lang.invoke.MethodType.fromMethodDescriptorString",
];

export const INITIALIZES = [
  ...ofClass("forName"),
  ...ofLookup("ensureInitialized"),
  ...["misc.Unsafe", "access.SharedSecrets"].map((owner) => `jdk.internal.${owner}.ensureClassInitialized`),
];

export const FINDS_METHOD = [
  ...ofClass("getMethod getDeclaredMethod"),
  ...ofLookup("findStatic findVirtual findSpecial bind"),
  "java.lang.invoke.Linkage.methodHandle",
];

export const FINDS_FIELD = [
  ...ofClass("getField getDeclaredField"),
  ...ofLookup("findGetter findSetter findStaticGetter findStaticSetter findVarHandle findStaticVarHandle"),
  ...["Integer", "Long", "Reference"].map((kind) => `java.util.concurrent.atomic.Atomic${kind}FieldUpdater.newUpdater`),
  "java.lang.invoke.Linkage.fieldHandle",
];

export const LISTS_METHODS = ofClass("getMethods getDeclaredMethods getRecordComponents");
export const LISTS_FIELDS = ofClass("getFields getDeclaredFields");
export const LISTS_CLASSES = ofClass("getClasses getDeclaredClasses getNestMembers getPermittedSubclasses");

export const CONSTRUCTS = [
  ...ofClass("newInstance"),
  ...ofLookup("findConstructor unreflectConstructor"),
  "java.lang.reflect.Constructor.newInstance",
  "sun.misc.Unsafe.allocateInstance",
];

export const INVOKES = ["java.lang.reflect.Method.invoke", ...ofLookup("unreflect unreflectSpecial")];

export const MAKES_PROXY = [
  ...of("java.lang.reflect.Proxy", "newProxyInstance getProxyClass"),
  "java.lang.invoke.MethodHandleProxies.asInterfaceInstance",
  "java.lang.invoke.LambdaMetafactory.metafactory",
  "java.lang.invoke.LambdaMetafactory.altMetafactory",
];

export const SERIALIZES = [
  ...["Input", "Output"].map((direction) => `java.io.Object${direction}Stream.<init>`),
  ...of("java.io.ObjectStreamClass", "lookup lookupAny"),
  ...of("android.os.Parcel", "writeSerializable readSerializable writeValue writeList writeMap"),
  "android.os.Bundle.putSerializable",
  "javax.crypto.SealedObject.<init>",
  "java.security.SignedObject.<init>",
];

/** Whatever makes a Field, Method or Constructor gets to one of these natives. */
export const REFLECTS = [
  ...of("dexheap.vm.Members", "fieldModifiers executableModifiers"),
  ...ofClass("getRawAnnotations"),
];
