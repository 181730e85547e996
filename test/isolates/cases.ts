import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DIST, ISOLATE_JAR } from "../../scripts/support/product.ts";
import { jarOfSources } from "../embed/guest.ts";

/** Compiled against the jar that users get. */
export const casesJar = await jarOfSources({ Cases: readFileSync("test/isolates/Cases.java", "utf8") }, [
  join(DIST, ISOLATE_JAR),
]);
