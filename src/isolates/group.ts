// The hub of a set of isolates. It lives on the thread that started the first, and every spawn, letter and line of
// output passes through it. So the caps hold for a whole family, and an isolate's exit is told after all that it sent.

import { LimitError } from "../formats/errors.ts";
import type { Host } from "../host/host.ts";
import { packPlain } from "./messages/plain.ts";
import { weightOf } from "./post-office.ts";
import {
  familyOf,
  fromPortableError,
  type IsolateExit,
  type IsolateId,
  KILLED,
  type Notice,
  type Request,
  type Spawn,
  type Status,
  type Stream,
} from "./protocol.ts";

export const DEFAULT_MAX_ISOLATES = 16;
/** Letters outlive their senders, so a family could otherwise pile them up by spawning again and again. */
const MAX_UNREAD_BYTES = 1024 * 1024 * 1024;

/** The group's end of the line to an isolate. */
export interface Link {
  deliver(notice: Notice): void;
  stop(): void;
  /** Whether it has work that the process must wait for. */
  setBusy?(isBusy: boolean): void;
}

export interface FamilyTerms {
  /** Alive at once, besides the head. */
  readonly maxIsolates: number;
  /** Takes the output of them all. */
  readonly outlet: Pick<Host, Stream>;
}

/** What the isolates of one program have in common. */
export interface Family {
  readonly terms: FamilyTerms;
  start(spawn: Spawn): Link;
  /** Something has happened that ends the whole family. */
  fail(error: unknown): void;
}

export interface IsolateInfo {
  readonly id: IsolateId;
  readonly name: string;
  readonly parentId: IsolateId | undefined;
  /** As last reported, a moment ago. */
  readonly usedBytes: number;
  readonly limitBytes: number;
}

export interface Membership {
  readonly id: IsolateId;
  readonly name: string;
  /** A script has ports, but no family. */
  readonly family?: Family;
  readonly link: Link;
  readonly limitBytes: number;
  readonly onEnd?: (exit: IsolateExit) => void;
}

interface Member extends Membership {
  status?: Status;
  notices: number;
  unreadBytes: number;
}

const parentOf = (id: IsolateId): IsolateId | undefined =>
  id.includes(".") ? id.slice(0, id.lastIndexOf(".")) : undefined;

const isStuck = ({ status, notices }: Member): boolean => status?.stuckAfter === notices;

export class IsolateGroup {
  private readonly members = new Map<IsolateId, Member>();

  add(membership: Membership): void {
    this.members.set(membership.id, { ...membership, notices: 0, unreadBytes: 0 });
  }

  list(): IsolateInfo[] {
    return [...this.members.values()].map(({ id, name, status, limitBytes }) => ({
      ...{ id, name, parentId: parentOf(id) },
      usedBytes: status?.usedBytes ?? 0,
      limitBytes: status?.limitBytes ?? limitBytes,
    }));
  }

  /** What an isolate says after its end is ignored. */
  handle(from: IsolateId, request: Request): void {
    const member = this.members.get(from);
    try {
      if (member) this.serve(member, request);
    } catch (error) {
      this.fail(from, error);
    }
  }

  fail(id: IsolateId, error: unknown): void {
    const family = this.members.get(familyOf(id))?.family;
    if (family) family.fail(error);
    else if (this.members.has(id)) throw error;
  }

  /** Ends its descendants too. */
  end(id: IsolateId, exit: IsolateExit): void {
    const member = this.members.get(id);
    if (!member) return;
    this.members.delete(id);
    this.endChildren(id);
    member.link.stop();
    for (const other of this.members.keys()) this.deliver(other, { kind: "gone", id });
    member.onEnd?.(exit);
  }

  endChildren(id: IsolateId): void {
    for (const child of this.members.keys()) if (parentOf(child) === id) this.end(child, KILLED);
  }

  private serve(member: Member, request: Request): void {
    switch (request.kind) {
      case "letter":
        if (this.members.has(request.to.isolate)) return this.deliver(request.to.isolate, request);
        return this.deliver(member.id, { kind: "gone", id: request.to.isolate });
      case "receipt":
        member.unreadBytes -= request.sizeBytes;
        return this.deliver(request.sender, request);
      case "spawn":
        return this.spawn(member, request);
      case "kill":
        return parentOf(request.id) === member.id ? this.end(request.id, KILLED) : undefined;
      case "output":
        member.family!.terms.outlet[request.stream](request.bytes);
        return this.deliver(member.id, { kind: "written", sizeBytes: request.bytes.length });
      case "status":
        return this.noteStatus(member, request);
      case "ended":
        return this.end(member.id, request.exit);
      case "failed":
        throw fromPortableError(request.error);
    }
  }

  deliver(id: IsolateId, notice: Notice): void {
    const member = this.members.get(id);
    if (!member) return;
    member.notices++;
    if (notice.kind === "letter") member.unreadBytes += weightOf(notice);
    member.link.setBusy?.(true);
    member.link.deliver(notice);
  }

  private spawn({ family, id: parentId }: Member, spawn: Spawn): void {
    const kin = [...this.members.values()].filter(({ id }) => familyOf(id) === familyOf(parentId));
    const { maxIsolates } = family!.terms;
    if (kin.length > maxIsolates) {
      throw new LimitError(`The program needs more than the limit of ${maxIsolates} isolates.`);
    }
    if (kin.reduce((total, { unreadBytes }) => total + unreadBytes, 0) > MAX_UNREAD_BYTES) {
      throw new LimitError("The program's unread messages take more than the limit of 1024 MB.");
    }
    const { id, name, limitBytes, observer } = spawn;
    const onEnd = ({ reason, exitCode, error, stackTrace }: IsolateExit): void => {
      const parcel = packPlain([reason, exitCode, error, stackTrace]);
      this.deliver(parentId, { kind: "letter", from: id, to: observer, parcel });
    };
    this.add({ id, name, family, limitBytes, onEnd, link: family!.start(spawn) });
  }

  /** A script never says that it is stuck, since anything may make it send. */
  private noteStatus(member: Member, status: Status): void {
    member.status = status;
    member.link.setBusy?.(!isStuck(member));
    if ([...this.members.values()].every(isStuck)) {
      throw new LimitError("The program can never end: all the threads of all its isolates are waiting for ever.");
    }
  }
}
