// One isolate's mailboxes, and its count of what it has sent. A sender stops when its own unread letters reach a port's
// capacity, so a full mailbox pushes back without anyone having to ask it.
import type { IsolateId, Letter, Notice, Parcel, PortAddress, Receipt } from "./protocol.ts";

export const DEFAULT_CAPACITY = 1024;
export const MAX_OPEN_PORTS = 65536;
/** Of all that one isolate has sent. The letter that passes this still goes, so one of any size can be sent. */
const MAX_UNREAD_BYTES = 64 * 1024 * 1024;
/** What a letter costs the host besides its content. */
const ENVELOPE_BYTES = 512;

export const weightOf = ({ parcel }: Letter): number => parcel.sizeBytes + ENVELOPE_BYTES;

/** Stands for every port that is being sent to, where one that is being read has its number. */
export const ROOM = 0;

/** The unread letters at one other isolate. */
interface Account {
  sizeBytes: number;
  readonly countByPort: Map<number, number>;
}

/** `Array.shift` takes linear time on a long array. */
class Mailbox {
  private readonly letters = new Map<number, Letter>();
  private first = 0;

  add(letter: Letter): void {
    this.letters.set(this.first + this.letters.size, letter);
  }

  take(): Letter | undefined {
    const letter = this.letters.get(this.first);
    if (letter) this.letters.delete(this.first++);
    return letter;
  }
}

export class PostOffice {
  /** A port has a letter or has been closed, or there may be ROOM. */
  onChange: (port: number) => void = () => {};

  private readonly mailboxes = new Map<number, Mailbox>();
  private readonly accounts = new Map<IsolateId, Account>();
  private unreadBytes = 0;
  private lastPort = 0;

  /** With `hasSecretPorts`, a guest cannot guess the address of a port that it was not given. */
  constructor(
    readonly id: IsolateId,
    private readonly post: (message: Letter | Receipt) => void,
    private readonly hasSecretPorts: boolean,
  ) {}

  get openPorts(): number {
    return this.mailboxes.size;
  }

  open(): number {
    const port = this.hasSecretPorts ? 1 + Math.floor(Math.random() * 2 ** 52) : ++this.lastPort;
    this.mailboxes.set(port, new Mailbox());
    return port;
  }

  isOpen(port: number): boolean {
    return this.mailboxes.has(port);
  }

  /** Drops its letters, and those that come later. */
  close(port: number): void {
    while (this.take(port));
    this.mailboxes.delete(port);
    this.onChange(port);
  }

  take(port: number): Letter | undefined {
    const letter = this.mailboxes.get(port)?.take();
    if (letter) this.post(receiptOf(letter));
    return letter;
  }

  hasRoom({ isolate, port, capacity }: PortAddress): boolean {
    return this.unreadBytes < MAX_UNREAD_BYTES && (this.accounts.get(isolate)?.countByPort.get(port) ?? 0) < capacity;
  }

  send(to: PortAddress, parcel: Parcel): void {
    const letter: Letter = { kind: "letter", from: this.id, to, parcel };
    if (!this.accounts.has(to.isolate)) this.accounts.set(to.isolate, { sizeBytes: 0, countByPort: new Map() });
    this.book(to, 1, weightOf(letter));
    this.post(letter);
  }

  accept(notice: Notice): void {
    if (notice.kind === "letter") {
      const mailbox = this.mailboxes.get(notice.to.port);
      if (!mailbox) return this.post(receiptOf(notice));
      mailbox.add(notice);
      return this.onChange(notice.to.port);
    }
    if (notice.kind === "receipt") this.book(notice.address, -1, -notice.sizeBytes);
    if (notice.kind === "gone") {
      this.unreadBytes -= this.accounts.get(notice.id)?.sizeBytes ?? 0;
      this.accounts.delete(notice.id);
    }
    this.onChange(ROOM);
  }

  private book({ isolate, port }: PortAddress, letters: number, sizeBytes: number): void {
    const account = this.accounts.get(isolate);
    if (!account) return;
    const count = (account.countByPort.get(port) ?? 0) + letters;
    if (count > 0) account.countByPort.set(port, count);
    else account.countByPort.delete(port);
    account.sizeBytes += sizeBytes;
    this.unreadBytes += sizeBytes;
  }
}

function receiptOf(letter: Letter): Receipt {
  return { kind: "receipt", sender: letter.from, address: letter.to, sizeBytes: weightOf(letter) };
}
