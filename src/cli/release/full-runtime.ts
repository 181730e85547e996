// The runtime of any release build that the small one cannot run.
import { APP_NATIVES } from "../../android/app/natives.ts";
import type { Payload } from "../../api/release/payload.ts";
import { Release } from "../../api/release/start.ts";
import { ZLIB_NATIVES } from "../../natives/io/zip/zlib-natives.ts";
import { PLATFORM } from "./shell.ts";

export { exportsOf } from "../../api/release/exported-calls.ts";
export { runIfStarted } from "./shell.ts";

export const open = (payload: Payload): Release => new Release(payload, PLATFORM, { ...ZLIB_NATIVES, ...APP_NATIVES });
