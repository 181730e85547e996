// `npm run overlay [-- FILTER...]` compiles guest/ and shows the errors of the files whose path contains a filter.
import { findJdk } from "../build/jdk/find.ts";
import { compileOverlay, readOverlaySources } from "../build/library/overlay.ts";

const filters = process.argv.slice(2);
const { errors } = await compileOverlay(findJdk(), readOverlaySources(), false);
const shown = errors.filter(({ path }) => filters.length === 0 || filters.some((part) => path.includes(part)));
const others = new Set(errors.filter((error) => !shown.includes(error)).map(({ path }) => path));
console.error(`${shown.map(({ text }) => text).join("")}${shown.length} errors`);
if (others.size > 0) console.error(`Not shown: errors in ${[...others].join(", ")}`);
process.exitCode = shown.length > 0 ? 1 : 0;
