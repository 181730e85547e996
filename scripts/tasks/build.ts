// `npm run build [-- --no-image --keep-going]`
import { parseArgs } from "node:util";
import { buildAll } from "../build/pipeline.ts";

const { values } = parseArgs({ options: { "no-image": { type: "boolean" }, "keep-going": { type: "boolean" } } });
await buildAll({ image: !values["no-image"], keepGoing: values["keep-going"] });
