// A user's program. It is type-checked against the installed package, and then run.
import { createVm, fit, InputError, openFile, platform } from "dexheap";
import { ManagedHeap } from "dexheap/heap";

const inputs = [await openFile("app.jar")];
const vm = await createVm({ inputs });
console.log(vm.call("com.example.Strings.decrypt", Uint8Array.of(0x6f, 0x6e), 7));
try {
  // @ts-expect-error: the types are real, and say that a method's name is a string
  vm.call("no.Such.method" as unknown);
} catch (error) {
  console.log(error instanceof InputError);
}

const result = await fit({ ...(await platform()), inputs, args: ["1000000"] });
console.log("minHeapBytes" in result && Math.round(result.minHeapBytes! / 1e6));

const heap = new ManagedHeap({ collector: "copying", limitBytes: 1 << 20 });
const value: number = heap.allocate(heap.defineLayout("Cell", { value: "i32" }), { value: 42 }).get("value");
console.log(value);
