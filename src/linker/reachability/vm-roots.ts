// What the runtime and the natives call, make and throw, with no instruction to show for it.
import type { World } from "./world.ts";

/** Made by the runtime, with the constructor that takes a message. */
export const THROWN_BY_VM = [
  "AbstractMethodError",
  "ArithmeticException",
  "ArrayIndexOutOfBoundsException",
  "ArrayStoreException",
  "ClassCastException",
  "ClassFormatError",
  "IllegalAccessError",
  "IllegalArgumentException",
  "IllegalMonitorStateException",
  "IllegalStateException",
  "IncompatibleClassChangeError",
  "InternalError",
  "LinkageError",
  "NegativeArraySizeException",
  "NoClassDefFoundError",
  "NullPointerException",
  "OutOfMemoryError",
  "StackOverflowError",
  "UnsatisfiedLinkError",
  "UnsupportedOperationException",
].map((name) => `java.lang.${name}`);

/** By a method that makes them possible. */
export const THROWN_BY_NATIVES: Readonly<Record<string, string>> = {
  "java.util.zip.Inflater.inflate": "java.util.zip.DataFormatException",
  "dexheap.vm.Classes.verify": "java.lang.VerifyError",
};

/** Methods of dexheap.vm.Vm. */
const ENTRIES = ["runThread", "referencesPending", "awaitFinalizers"];

export function keepThrown(world: World, className: string): void {
  world.invoke(world.libraryClass(className).method("<init>", "(Ljava/lang/String;)V"));
}

export function addVmRoots(world: World): void {
  const { vm } = world;
  for (const primitive of "ZBCSIJFDV") world.keep(vm.linker.bootClass(primitive));
  // One array stands for all: they share Object's methods.
  for (const made of ["[I", "Ljava/lang/String;", "Ljava/lang/Class;"]) world.instantiate(vm.linker.bootClass(made));
  for (const name of THROWN_BY_VM) keepThrown(world, name);
  for (const [method, name] of Object.entries(THROWN_BY_NATIVES)) {
    world.reachedNames.when(method, () => keepThrown(world, name));
  }
  const wrapper = world.libraryClass("java.lang.ExceptionInInitializerError");
  world.invoke(wrapper.method("<init>", "(Ljava/lang/Throwable;)V"));
  for (const name of ENTRIES) world.invoke(vm.guestEntry(name));
  world.keep(world.libraryClass("java.lang.ClassNotFoundException"));
}
