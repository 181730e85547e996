import { program } from "commander";
import { type BuildOptions, buildAll } from "../build/pipeline.ts";

const options = program
  .name("npm run build --")
  .description("Builds dist/, or that of DEXHEAP_OUT.")
  .option("--keep-going", "keep the last good classes of a Java file with errors, and only list link problems")
  .parse()
  .opts<BuildOptions>();
await buildAll(options);
