// Is sent Ctrl-C in the middle of writing the file that it is given.
import { writeFiles } from "../../src/cli/outputs.ts";
import type { ByteSink } from "../../src/formats/byte-source.ts";

function produce(sink: ByteSink): void {
  sink(new Uint8Array(100));
  process.kill(process.pid, "SIGINT");
  for (;;);
}

writeFiles(new Map([[process.argv[2], produce]]));
