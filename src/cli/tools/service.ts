// `run --service`.
import { type HeapDumpFormat, writeHeapDump } from "../../analysis/dump/write-dump.ts";
import { readLibraryFile } from "../../api/inputs/library-source.ts";
import { liveIsolates } from "../../api/isolates/family.ts";
import { PrivateServer, type Resource } from "../../host/private-server.ts";
import type { Vm } from "../../runtime/vm.ts";
import { DUMP_PATHS, livePage } from "../../service/live/page.ts";
import { ENDED_REASON } from "../../service/rpc/protocol.ts";
import { Service } from "../../service/rpc/service.ts";
import type { Tool } from "../../service/tool.ts";
import { readLibrary } from "../library.ts";
import { printError } from "../terminal.ts";

function pageResource(subject: string): Resource {
  const code = new TextDecoder().decode(readLibraryFile(readLibrary(), "live-page.js"));
  return {
    headers: { "content-type": "text/html; charset=utf-8" },
    write: (sink) => sink(new TextEncoder().encode(livePage(subject, code))),
  };
}

const dumpResource = (vm: Vm, format: HeapDumpFormat): Resource => ({
  headers: { "content-type": "application/octet-stream", "content-disposition": "attachment" },
  write: (sink) => writeHeapDump(vm, sink, format),
});

export async function openService(port: number, subject: string): Promise<Tool> {
  const server = new PrivateServer();
  const url = await server.listen(port, "--service");
  return (vm) => {
    const service = new Service({ vm, otherIsolates: () => liveIsolates(vm).slice(1) });
    const dumps = Object.entries(DUMP_PATHS).map(
      ([format, path]) => [path, dumpResource(vm, format as HeapDumpFormat)] as const,
    );
    const resources = new Map([["", pageResource(subject)], ...dumps]);
    server.serve({ find: (path) => resources.get(path), connect: (peer) => service.connect(peer) });
    printError(`dexheap: the service is at ${url}\n`);
    return () => {
      service.flush();
      return server.close(ENDED_REASON);
    };
  };
}
