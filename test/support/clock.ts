import type { TestContext } from "node:test";
import type { Host } from "../../src/host/host.ts";

const MS_PER_READING = 0.2;

/**
 * Until the test ends, time passes only when it is read or slept through, for this host and for `performance.now`. So
 * what a VM does about deadlines is the same on a busy machine as on a quiet one.
 */
export function withSteadyClock(context: TestContext, host: Host): Host {
  let nowMs = performance.now();
  const now = (): number => (nowMs += MS_PER_READING);
  const sleepSync = (ms: number): void => {
    nowMs += ms;
  };
  // A mock would record each of many thousands of calls.
  performance.now = now;
  context.after(() => Reflect.deleteProperty(performance, "now"));
  return { ...host, now, sleepSync, sleep: async (ms) => sleepSync(ms) };
}
