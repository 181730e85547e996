// What npm runs before it packs, and when it installs from a git URL: the build, and the type declarations.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { buildAll } from "../build/pipeline.ts";

await buildAll();
rmSync("types", { recursive: true, force: true });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], { stdio: "inherit" });
