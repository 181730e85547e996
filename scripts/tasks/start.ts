// `npm start` builds, then runs the example.
import { pathToFileURL } from "node:url";
import { buildAll } from "../build/pipeline.ts";
import { bundleScript } from "../support/bundle.js";

await buildAll();
await import(pathToFileURL((await bundleScript("examples/start.ts")).path).href);
