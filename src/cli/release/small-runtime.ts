// The runtime of a release build that compresses nothing, reads no app resources and exports no methods.
import type { Payload } from "../../api/release/payload.ts";
import { Release } from "../../api/release/start.ts";
import { PLATFORM } from "./shell.ts";

export { runIfStarted } from "./shell.ts";

export const open = (payload: Payload): Release => new Release(payload, PLATFORM);
