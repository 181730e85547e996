// Importing a built-in as an ES module evaluates all its lazy getters, which for node:fs loads streams and promises.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

export const fs = require("node:fs") as typeof import("node:fs");
export const loadZlib = (): typeof import("node:zlib") => require("node:zlib");
export const loadCrypto = (): typeof import("node:crypto") => require("node:crypto");
export const loadV8 = (): typeof import("node:v8") => require("node:v8");
export const loadNet = (): typeof import("node:net") => require("node:net");
export const loadOs = (): typeof import("node:os") => require("node:os");
export const loadVm = (): typeof import("node:vm") => require("node:vm");
export const loadStream = (): typeof import("node:stream") => require("node:stream");
export const loadHttp = (): typeof import("node:http") => require("node:http");

/** Relative to the bundle. */
const IMPORTER_PATH = "../bin/import-module.js";
export const importModule = (url: string): Promise<{ default?: unknown }> => require(IMPORTER_PATH)(url);
