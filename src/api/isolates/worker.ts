// What runs in a worker: an isolate that a guest spawned, one that takes a script's calls, or a command's jobs.

import type { Host } from "../../host/host.ts";
import type { Channel } from "../../host/workers.ts";
import {
  buffersOf,
  type IsolateId,
  type Notice,
  type Request,
  type Spawn,
  toPortableError,
} from "../../isolates/protocol.ts";
import { Resident } from "../../isolates/resident.ts";
import { startGuestVm } from "../embed/guest-vm.ts";
import { bootLaunch } from "../run.ts";
import { answerCall } from "./calls.ts";
import { childOf } from "./family.ts";
import type { JobAssignment } from "./job-pools.ts";
import { serveJobs } from "./jobs.ts";
import { fromPortable, type PortableProgram, type WorkerPlatform } from "./portable.ts";

/** A worker's first message. */
export type Assignment =
  | { readonly kind: "spawned"; readonly program: PortableProgram; readonly spawn: Spawn }
  | { readonly kind: "called"; readonly program: PortableProgram; readonly id: IsolateId }
  | JobAssignment;

export function serve(parent: Channel<Assignment | Notice, Request>, platform: WorkerPlatform): void {
  const post = (request: Request): void => parent.post(request, buffersOf(request));
  const fail = (error: unknown): void => post({ kind: "failed", error: toPortableError(error) });
  let resident: Resident;
  const host: Host = {
    ...platform.host,
    writeStdout: (bytes) => resident.write("writeStdout", bytes),
    writeStderr: (bytes) => resident.write("writeStderr", bytes),
    readStdin: () => 0,
  };

  async function runSpawned(program: PortableProgram, { id, task, limitBytes }: Spawn): Promise<void> {
    const vm = bootLaunch(...childOf(...fromPortable(program, { ...platform, host }), limitBytes));
    resident = new Resident(vm, id, post, task);
    resident.isolate.begin();
    parent.listen((notice) => resident.accept(notice as Notice));
    post({ kind: "ended", exit: resident.isolate.exitOf(await vm.scheduler.run()) });
  }

  async function serveCalls(program: PortableProgram, id: IsolateId): Promise<void> {
    // What comes while the VM starts must wait for it.
    const early: Notice[] = [];
    let accept = (notice: Notice): void => void early.push(notice);
    parent.listen((notice) => accept(notice as Notice));
    const [launch, options] = fromPortable(program, { ...platform, host });
    const vm = await startGuestVm(launch, { ...options, maxOutputBytes: undefined });
    resident = new Resident(vm.bridge.vm, id, post);
    resident.isRunning = false;
    accept = (notice) => {
      resident.accept(notice);
      if (notice.kind === "call") answerCall(vm, resident, notice, post).catch(fail);
    };
    for (const notice of early) accept(notice);
  }

  let isAssigned = false;
  parent.listen((message) => {
    if (isAssigned) return;
    isAssigned = true;
    if (message.kind === "spawned") runSpawned(message.program, message.spawn).catch(fail);
    if (message.kind === "jobs") serveJobs(parent as never, message, platform);
    if (message.kind === "called") serveCalls(message.program, message.id).catch(fail);
  });
}
