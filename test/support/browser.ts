import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Undefined if the machine has none. */
export const browserPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((directory) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(directory, name)))
  .find(existsSync);
