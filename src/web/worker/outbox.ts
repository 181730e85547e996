import type { JobEvent } from "../protocol.ts";

const WINDOW_MS = 50;
const MESSAGES_PER_WINDOW = 24;

/**
 * Sends events at once, since a busy worker runs no timer that could send them later. Only a flood is held back, and
 * goes in batches, so that the page stays able to stop the program that makes it.
 */
export class Outbox {
  private held: JobEvent[] = [];
  private windowEndMs = 0;
  private messagesLeft = 0;

  constructor(private readonly post: (events: JobEvent[]) => void) {}

  send(event: JobEvent): void {
    const last = this.held.at(-1);
    if (event.type === "output" && last?.type === "output" && last.stream === event.stream) {
      this.held[this.held.length - 1] = { ...last, text: last.text + event.text };
    } else {
      this.held.push(event);
    }
    this.flushIfDue();
  }

  flushIfDue(): void {
    if (this.held.length === 0) return;
    const nowMs = performance.now();
    if (nowMs >= this.windowEndMs) [this.windowEndMs, this.messagesLeft] = [nowMs + WINDOW_MS, MESSAGES_PER_WINDOW];
    if (this.messagesLeft-- > 0) this.flush();
  }

  flush(): void {
    if (this.held.length > 0) this.post(this.held);
    this.held = [];
  }
}
