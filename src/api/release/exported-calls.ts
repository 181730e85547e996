// The run-time half of exported methods: the calls and conversions of the embedding API, over a release build's VM.
import { loadZlib } from "../../natives/io/zip/zlib-natives.ts";
import { Bridge } from "../embed/bridge.ts";
import { JavaException } from "../embed/errors.ts";
import { JavaObject } from "../embed/java-object.ts";
import type { Argument, JavaValue } from "../embed/values.ts";
import { sourceNamesOf } from "../source-names.ts";
import type { Release, StartOptions } from "./start.ts";

export interface ExportedCalls {
  readonly JavaException: typeof JavaException;
  readonly JavaObject: typeof JavaObject;
  /** Later calls go to a new VM with these options. */
  configure(options: StartOptions): void;
  call(method: string, args: readonly Argument[]): JavaValue;
}

export async function exportsOf(release: Release): Promise<ExportedCalls> {
  let options: StartOptions = {};
  let bridge: Bridge | undefined;
  // A synchronous call could not wait for it.
  await loadZlib();
  return {
    JavaException,
    JavaObject,
    configure(given) {
      bridge?.dispose();
      [options, bridge] = [given, undefined];
    },
    call(method, args) {
      bridge ??= new Bridge(release.start(options), [], sourceNamesOf(undefined));
      return bridge.call(method, args);
    },
  };
}
