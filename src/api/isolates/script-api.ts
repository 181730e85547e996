import type { Platform, ScriptOptions } from "../embed/web.ts";
import { blueprintOf, Isolate, IsolatePool } from "./isolate.ts";
import type { Message } from "./ports.ts";

export interface PoolOptions extends ScriptOptions {
  /** By default, as many as the machine can run at once. */
  readonly size?: number;
}

export interface IsolateApi {
  /** A VM as `createVm` makes, on a thread of its own. */
  spawnIsolate(options: ScriptOptions): Promise<Isolate>;
  /** Makes one call in a new isolate, and ends it. */
  runInIsolate(options: ScriptOptions, method: string, ...args: Message[]): Promise<Message>;
  createIsolatePool(options: PoolOptions): Promise<IsolatePool>;
}

/** `complete` fills in the platform's host and library. */
export function isolateApi(complete: (options: ScriptOptions) => Promise<ScriptOptions & Platform>): IsolateApi {
  const spawnIsolate = async (options: ScriptOptions): Promise<Isolate> =>
    new Isolate(blueprintOf(await complete(options)));
  return {
    spawnIsolate,
    async runInIsolate(options, method, ...args) {
      const isolate = await spawnIsolate(options);
      return isolate.call(method, ...args).finally(() => isolate.kill());
    },
    createIsolatePool: async (options) => new IsolatePool(blueprintOf(await complete(options)), options.size),
  };
}
