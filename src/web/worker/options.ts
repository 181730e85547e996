import { deviceNamed, type Host, type RunOptions, readMapping } from "../../api/index.ts";
import type { FileTree } from "../../formats/apk/file-tree.ts";
import { splitWords } from "../../formats/words.ts";
import { collectorNamed } from "../../heap/collectors/index.ts";
import { webHost } from "../../host/web.ts";
import { WORKING_DIRECTORY } from "../../natives/io/files/name-tree.ts";
import type { Settings } from "../protocol.ts";
import type { SortedFiles } from "./files.ts";
import type { Outbox } from "./outbox.ts";

/** The page keeps all of it, so that it can be saved. */
const MAX_OUTPUT_BYTES = 64 << 20;

export function runOptionsOf(files: SortedFiles, settings: Settings, library: FileTree, outbox: Outbox): RunOptions {
  return {
    inputs: files.code,
    files: new Map(files.data.map((file) => [`${WORKING_DIRECTORY}/${file.name}`, file.bytes])),
    mapping: files.mapping && readMapping(files.mapping.name, files.mapping.bytes),
    device: settings.device ? deviceNamed(settings.device) : undefined,
    largeHeap: settings.largeHeap ? settings.largeHeap === "on" : undefined,
    runtime: settings.runtime || undefined,
    collector: settings.collector ? collectorNamed(settings.collector) : undefined,
    cycleCollection: settings.cycleCollection,
    idleCollection: settings.idleCollection,
    mainClass: settings.mainClass || undefined,
    method: settings.method || undefined,
    args: splitWords("the arguments", settings.args),
    maxOutputBytes: MAX_OUTPUT_BYTES,
    library,
    host: hostOf(outbox),
  };
}

function hostOf(outbox: Outbox): Host {
  const writer = (stream: "stdout" | "stderr"): Host["writeStdout"] => {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    // A decoder refuses a view of shared memory.
    return (bytes) => outbox.send({ type: "output", stream, text: decoder.decode(bytes.slice(), { stream: true }) });
  };
  return { ...webHost(), writeStdout: writer("stdout"), writeStderr: writer("stderr") };
}
