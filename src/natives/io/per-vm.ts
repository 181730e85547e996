import type { Vm } from "../../runtime/vm.ts";

/** State that each VM gets on first use, and that dies with it. */
export function perVm<State>(create: (vm: Vm) => State): (vm: Vm) => State {
  const states = new WeakMap<Vm, State>();
  return (vm) => {
    if (!states.has(vm)) states.set(vm, create(vm));
    return states.get(vm) as State;
  };
}
