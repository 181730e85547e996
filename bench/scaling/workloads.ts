// Inputs that grow along one dimension each.
import { readFileSync } from "node:fs";
import { convertToDex } from "../../src/api/convert.ts";
import { readInput } from "../../src/cli/files.ts";
import { collectBytes } from "../../src/formats/byte-source.ts";
import { jarOfSources, vmOf } from "../../test/embed/guest.ts";
import { DEVICE_FILES, LOGS, MAPPING } from "../../test/fuzz/seeds.ts";
import { JUNIT } from "../../test/manual/project.ts";

export interface Workload {
  /** The size of the large input. The small one has 1. */
  readonly large: number;
  files(size: number): Promise<Record<string, string | Uint8Array>>;
}

const times = (count: number, make: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => make(index)).join("\n");

const objectsJar = (): Promise<string> => jarOfSources({ Objects: readFileSync("bench/scaling/Objects.java", "utf8") });

/** Each of the parts calls two more, and all of them run. */
async function program(
  size: number,
  part: (index: number, body: string) => string,
  nameOf: (index: number) => string,
  frame: (parts: string, main: string) => string,
): Promise<Record<string, Uint8Array>> {
  const call = (index: number): string => (index < size ? `${nameOf(index)}(n)` : "0");
  const body = (i: number): string =>
    `(int n) { int sum = Main.key("k${i}"); for (int i = 0; i < n; i++) sum += i * ${i}; return sum + ${call(2 * i + 1)} + ${call(2 * i + 2)}; }`;
  const main = `static int key(String text) { return text.length(); }
    public static void main(String[] args) { int n = 3; System.out.println(${call(0)}); }`;
  const jar = await jarOfSources({
    Main: frame(
      times(size, (i) => part(i, body(i))),
      main,
    ),
  });
  return { "app.jar": readFileSync(jar), "app.dex": convertToDex([readInput(jar)]).dexFiles.get("classes.dex")! };
}

export const WORKLOADS = {
  classes: {
    large: 400,
    files: (size) =>
      program(
        size,
        (i, body) => `class C${i} { int field; static int run${body} }`,
        (i) => `C${i}.run`,
        (parts, main) => `public class Main { ${main} }\n${parts}`,
      ),
  },
  "methods in a class": {
    large: 400,
    files: (size) =>
      program(
        size,
        (i, body) => `static int field${i}; static int run${i}${body}`,
        (i) => `run${i}`,
        (parts, main) => `public class Main { ${main}\n${parts} }`,
      ),
  },
  "branches in a method": {
    large: 250,
    async files(size) {
      const steps = times(size, (i) => `if (n % ${i + 2} == 0) sum += n;`);
      const Main = `public class Main { public static void main(String[] args) { int sum = 0, n = args.length; ${steps} System.out.println(sum); } }`;
      return { "app.jar": readFileSync(await jarOfSources({ Main })) };
    },
  },
  items: {
    large: 10_000,
    files: async () => ({ "app.jar": readFileSync(await objectsJar()) }),
  },
  "items in a dump": {
    // Every dump has the class library's objects too, which would hide fewer.
    large: 200_000,
    async files(size) {
      const vm = await vmOf([await objectsJar()]);
      vm.call("Objects.hold", size);
      const dump = collectBytes((sink) => vm.dumpHeap(sink));
      vm.dispose();
      return { "app.hprof": dump };
    },
  },
  calls: {
    large: 5000,
    files: async (size) => ({
      "app.jar": readFileSync(await objectsJar()),
      "calls.txt": times(size, (i) => `Objects.twice ${i}`),
    }),
  },
  tests: {
    large: 30,
    async files(size) {
      const methods = times(size, (i) => `@org.junit.Test public void case${i}() { Object[] all = new Object[${i}]; }`);
      const jar = await jarOfSources({ ManyTest: `public class ManyTest { ${methods} }` }, JUNIT);
      const [tests, junit, hamcrest] = [jar, ...JUNIT].map((path) => readFileSync(path));
      return { "app.jar": tests, "junit.jar": junit, "hamcrest.jar": hamcrest };
    },
  },
  records: {
    large: 2000,
    files: async (size) => ({
      "log.txt": times(size, (i) => LOGS[0].replaceAll("321", String(1000 + (i >> 3)))),
      "mapping.txt": times(10 * size, (i) => MAPPING.replace("a.b:", `a.b${i}:`).replace("Gallery", `Gallery${i}`)),
      "phone.txt": times(10 * size, (i) => `vendor.key${i}=value`).concat("\n", DEVICE_FILES[0]),
    }),
  },
} as const satisfies Record<string, Workload>;
