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
import type { Vm } from "../../runtime/vm.ts";
import { startGuestVm } from "../embed/guest-vm.ts";
import { bootLaunch } from "../run.ts";
import { answerCall } from "./calls.ts";
import { childOf } from "./family.ts";
import type { JobAssignment } from "./job-pools.ts";
import { serveJobs } from "./jobs.ts";
import { fromPortable, type PortableProgram, type WorkerPlatform } from "./portable.ts";

/** A worker's first message. One that has said that it is reusable may get another. */
export type Assignment =
  | { readonly kind: "spawned"; readonly program: PortableProgram; readonly spawn: Spawn }
  | { readonly kind: "called"; readonly program: PortableProgram; readonly id: IsolateId }
  | JobAssignment;

/** "reusable": it runs no guest code unless it is called, and what it would leave behind is small. */
export type Report = Request | { readonly kind: "begun" } | { readonly kind: "reusable" };

/** A dropped VM's memory stays until the host next collects. */
const MAX_LEFT_BYTES = 32 * 1024 * 1024;

export function serve(parent: Channel<Assignment | Notice, Report>, platform: WorkerPlatform): void {
  let tenant: Tenant | undefined;
  parent.listen((message) => {
    if (message.kind === "jobs") return serveJobs(parent as never, message, platform);
    if (message.kind !== "spawned" && message.kind !== "called") return tenant?.accept(message);
    tenant?.leave();
    parent.post({ kind: "begun" });
    tenant = new Tenant(parent, platform);
    const { program } = message;
    const work =
      message.kind === "spawned" ? tenant.run(program, message.spawn) : tenant.takeCalls(program, message.id);
    work.catch(tenant.fail);
  });
}

/** One isolate's stay in the worker. */
class Tenant {
  private readonly platform: WorkerPlatform;
  private resident: Resident | undefined;
  /** What came while the VM was starting. */
  private readonly early: Notice[] = [];

  constructor(
    private readonly parent: Pick<Channel<never, Report>, "post">,
    platform: WorkerPlatform,
  ) {
    const host: Host = {
      ...platform.host,
      writeStdout: (bytes) => this.resident!.write("writeStdout", bytes),
      writeStderr: (bytes) => this.resident!.write("writeStderr", bytes),
      readStdin: () => 0,
    };
    this.platform = { ...platform, host };
  }

  accept = (notice: Notice): void => void this.early.push(notice);

  readonly fail = (error: unknown): void => this.post({ kind: "failed", error: toPortableError(error) });

  async run(program: PortableProgram, { id, task, limitBytes }: Spawn): Promise<void> {
    const vm = bootLaunch(...childOf(...fromPortable(program, this.platform), limitBytes));
    const resident = new Resident(vm, id, this.post, task);
    this.resident = resident;
    this.accept = (notice) => resident.accept(notice);
    resident.isolate.begin();
    const exit = resident.isolate.exitOf(await vm.scheduler.run());
    this.leave();
    this.platform.machine?.saveCaches();
    this.offerReuse(vm);
    this.post({ kind: "ended", exit });
  }

  async takeCalls(program: PortableProgram, id: IsolateId): Promise<void> {
    const [launch, options] = fromPortable(program, this.platform);
    const guest = await startGuestVm(launch, { ...options, maxOutputBytes: undefined });
    const { vm } = guest.bridge;
    const resident = new Resident(vm, id, this.post);
    this.resident = resident;
    resident.isRunning = false;
    const answer = (request: Request): void => {
      this.offerReuse(vm);
      this.post(request);
    };
    this.accept = (notice) => {
      resident.accept(notice);
      if (notice.kind === "call") answerCall(guest, resident, notice, answer).catch(this.fail);
    };
    for (const notice of this.early.splice(0)) this.accept(notice);
  }

  leave(): void {
    this.resident?.stopPulse();
    this.accept = () => {};
  }

  private readonly post = (request: Request): void => this.parent.post(request, buffersOf(request));

  private offerReuse(vm: Vm): void {
    if (vm.heap.peakFootprintBytes <= MAX_LEFT_BYTES) this.parent.post({ kind: "reusable" });
  }
}
