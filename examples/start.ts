// `npm start`: imports a large JSON export past a phone's limit, then asks `fit` about two ways of doing it.

import { APK, dexheap, EXPORT, IMPORTER, prepareImporter, SOURCES } from "./importer/prepare.ts";

const REPORT = ".cache/examples/fit.html";
const EXIT_UNCAUGHT = 1;

function show(title: string, command: "fit" | "run", method: string, flags: string[], expectedStatus = 0): void {
  const args = [command, APK, "--method", `${IMPORTER}.${method}`, "--input", EXPORT, ...flags, "--", EXPORT];
  console.log(`\n${title}\n$ node bin/dexheap.js ${args.join(" ")}`);
  dexheap(args, expectedStatus);
}

const exportBytes = await prepareImporter();
console.log(`The app in ${SOURCES} imports a JSON export of ${Math.round(exportBytes / 2 ** 20)} MB.`);
show("1. Parsed whole, on an Android Go phone:", "run", "importWhole", ["--device", "go-edition"], EXIT_UNCAUGHT);
show("2. The same with largeHeap:", "run", "importWhole", ["--device", "go-edition", "--large-heap"]);
show("3. On which phones does it fit?", "fit", "importWhole", ["--report", REPORT]);
show("4. Streamed instead, on a phone with 512 MB:", "fit", "importStreamed", ["--device", "phone-hdpi-512"]);
console.log(`\nOpen ${REPORT} to see the heap of the third over time.`);
