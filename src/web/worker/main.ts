// The worker in which the VM runs. The build puts it in dist/playground, beside dist/library.

import { failureOf } from "../../api/call/outcome.ts";
import { dexPath } from "../../formats/apk/file-tree.ts";
import { PACKAGE_INDEX_PATH } from "../../formats/dex/package-index.ts";
import { InputError } from "../../formats/errors.ts";
import type { Job, Verdict } from "../protocol.ts";
import { perform, verdictOfFailure } from "./jobs.ts";
import { lazyLibrary } from "./library.ts";
import { Outbox } from "./outbox.ts";

/** The files of dist/library, from the build. */
declare const LIBRARY_PATHS: readonly string[];

const library = lazyLibrary(new URL("../library/", location.href), LIBRARY_PATHS);
const outbox = new Outbox((events) => postMessage(events));

/** By the error's code, where the API's remedy speaks of the command line. */
const REMEDIES: Readonly<Record<string, string>> = {
  "main-ambiguous": "Write one under Main class, and press Run.",
  "main-none": "Activities are not started. Write where to start under Method, and press Run, Fit or Call.",
};

function verdictOfError(error: unknown): Verdict {
  if (error instanceof InputError)
    return { tone: "bad", text: `${error.problem} ${REMEDIES[error.code] ?? error.remedy}` };
  try {
    return verdictOfFailure(failureOf(error));
  } catch {
    console.error(error);
    return { tone: "bad", text: `Internal error: ${error}. Please report it, with what the browser's console shows.` };
  }
}

addEventListener("message", async ({ data }: MessageEvent<Job>) => {
  outbox.send({ type: "ended", verdict: await perform(data, library, outbox).catch(verdictOfError) });
  outbox.flush();
});

try {
  // Every run needs these, and a worker is started before its job is known.
  for (const path of ["boot.image", PACKAGE_INDEX_PATH, dexPath(0)]) library.read(path);
} catch {
  // The job asks again, and has somewhere to report the failure.
}
