// Calls in the class library that few programs take, and that would bring much of it into every build. Each such
// method stays out until the program shows a sign of needing it. Without one, calling it ends the run.
import type { World } from "./world.ts";

interface Cut {
  /** By qualified name. */
  readonly methods: readonly string[];
  /** Lifts the cut if the app calls a method whose qualified name matches. */
  readonly appCall?: RegExp;
  /** Lifts the cut if any reachable string matches. */
  readonly text?: RegExp;
}

const CUTS: readonly Cut[] = [
  // A build starts at `main`.
  { methods: ["dexheap.android.MethodEntry.call"] },
  { methods: ["java.util.Formatter$FormatSpecifier.printDateTime"], text: /%(\d+\$)?[-#+ 0,(<]*\d*[tT][A-Za-z]/ },
];

export function addCuts(world: World): void {
  for (const { methods, appCall, text } of CUTS) {
    const lift = (): void => {
      for (const name of methods) world.lifted.add(name);
    };
    for (const name of methods) world.cuts.add(name);
    if (appCall) world.app.calls.each((name) => appCall.test(name) && lift());
    if (text) for (const { strings } of [world.app, world.library]) strings.each((each) => text.test(each) && lift());
  }
}
