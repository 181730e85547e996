// Starting a worker costs more than starting a VM in one that is warm, so a worker outlives its isolate for a moment.
import type { FileTree } from "../../formats/apk/file-tree.ts";
import type { HostWorker, Workers } from "../../host/workers.ts";
import type { Notice, Request } from "../../isolates/protocol.ts";
import type { Assignment, Report } from "./worker.ts";

/** Then it ends, which is what frees the last isolate's memory for certain. */
const LINGER_MS = 1000;

/** For each class library, whose script a worker runs. */
const spares = new WeakMap<FileTree, Set<Employee>>();

/** One worker, through all its isolates. */
class Employee {
  onRequest: (request: Request) => void = () => {};
  onFailure: (error: Error) => void = () => {};

  /** Until it has begun its latest assignment, what it says is about an earlier one. */
  private unbegun = 0;
  private isReusable = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly worker: HostWorker<Report, Assignment | Notice>,
    private readonly idle: Set<Employee>,
  ) {
    worker.onFailure((error) => {
      this.isReusable = false;
      if (!idle.delete(this)) this.onFailure(error);
    });
    worker.listen((report) => {
      if (report.kind === "begun") this.unbegun--;
      else if (this.unbegun > 0) return;
      else if (report.kind === "reusable") this.isReusable = true;
      else this.onRequest(report);
    });
  }

  assign(assignment: Assignment, transfer: Transferable[]): HostWorker<Request, Notice> {
    const { worker } = this;
    clearTimeout(this.timer);
    this.idle.delete(this);
    this.unbegun++;
    this.isReusable = false;
    worker.post(assignment, transfer);
    return {
      post: (notice, buffers) => {
        if (notice.kind === "call") this.isReusable = false;
        worker.post(notice, buffers);
      },
      listen: (listener) => {
        this.onRequest = listener;
      },
      onFailure: (listener) => {
        this.onFailure = listener;
      },
      keepAlive: worker.keepAlive,
      terminate: async () => (this.isReusable ? this.linger() : worker.terminate()),
    };
  }

  private linger(): void {
    this.onRequest = () => {};
    this.worker.keepAlive(false);
    this.idle.add(this);
    this.timer = setTimeout(() => this.idle.delete(this) && this.worker.terminate(), LINGER_MS);
    // A browser's timer is a number.
    this.timer.unref?.();
  }
}

export function startIsolateWorker(
  workers: Workers,
  library: FileTree,
  assignment: Assignment,
): HostWorker<Request, Notice> {
  const idle = spares.get(library) ?? new Set();
  spares.set(library, idle);
  const [employee = new Employee(workers.startScript(library), idle)] = idle;
  return employee.assign(assignment, assignment.kind === "spawned" ? assignment.spawn.task.buffers : []);
}
