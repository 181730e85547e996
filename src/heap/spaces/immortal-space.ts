import { IMMORTAL_BUFFER, LARGE_OBJECT_BYTES, PAGE_BYTES } from "../layout.ts";
import { NULL, type Ref } from "../views.ts";
import { BumpBuffer } from "./bump-buffer.ts";
import { setMark } from "./mark-bitmap.ts";
import { PageKind, type PagePool } from "./page-pool.ts";

/** Objects that stay marked for ever. No trace enters them; what they hold is found through their cards. */
export class ImmortalSpace {
  usedBytes = 0;

  private readonly buffer: BumpBuffer;

  constructor(private readonly pool: PagePool) {
    this.buffer = new BumpBuffer(pool.views, IMMORTAL_BUFFER);
  }

  tryAllocate(bytes: number): Ref {
    const object = bytes < LARGE_OBJECT_BYTES ? this.bump(bytes) : this.pool.tryAcquireRun(bytes, PageKind.Immortal);
    if (object === NULL) return NULL;
    setMark(this.pool.views, object);
    this.usedBytes += bytes;
    return object;
  }

  forgiveCharge(): void {
    this.usedBytes = 0;
  }

  private bump(bytes: number): Ref {
    if (this.buffer.top + bytes > this.buffer.end) {
      const { touchedEnd } = this.pool;
      const page = this.pool.tryAcquire(PageKind.Immortal);
      if (page === 0) return NULL;
      // All at once, because a barrier that saves a card must find the slots of objects yet to come null.
      if (page < touchedEnd) this.pool.views.fill(0, page, page + PAGE_BYTES);
      this.buffer.refill(page, page + PAGE_BYTES);
    }
    return this.buffer.bump(bytes);
  }
}
