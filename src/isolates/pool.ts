export interface PoolMembers<Member> {
  start(): Member;
  /** One that is not is dropped, and replaced when a job next needs it. */
  isAlive(member: Member): boolean;
  stop(member: Member): void;
}

/** Lends each job one member. Members start as they are needed, and jobs in the order in which they came. */
export class Pool<Member> {
  private readonly started = new Set<Member>();
  private readonly idle: Member[] = [];
  private readonly waiting = new Set<() => void>();
  private running = 0;

  constructor(
    private readonly size: number,
    private readonly members: PoolMembers<Member>,
  ) {}

  async run<Result>(job: (member: Member) => Promise<Result>): Promise<Result> {
    if (this.running < this.size) this.running++;
    else await new Promise<void>((resolve) => this.waiting.add(resolve));
    let member: Member | undefined;
    try {
      member = this.borrow();
      return await job(member);
    } finally {
      if (member !== undefined) this.idle.push(member);
      const [next] = this.waiting;
      if (this.waiting.delete(next)) next();
      else this.running--;
    }
  }

  /** Stops the members, busy or not. */
  stopAll(): void {
    for (const member of this.started) this.members.stop(member);
  }

  private borrow(): Member {
    for (let member = this.idle.pop(); member !== undefined; member = this.idle.pop()) {
      if (this.members.isAlive(member)) return member;
      this.started.delete(member);
    }
    const member = this.members.start();
    this.started.add(member);
    return member;
  }
}
