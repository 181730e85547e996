// Feeds one target its inputs. The thread that started this one stops it if it hangs or swells.
import { parentPort, workerData } from "node:worker_threads";
import { InputError } from "../../src/formats/errors.ts";
import { Choices } from "../differential/choices.ts";
import type { Job } from "./campaign.ts";
import { mutate } from "./mutate.ts";
import { TARGETS } from "./targets.ts";

const { name, seeds, first, end, progress } = workerData as Job;
const target = TARGETS[name];
const ranges = target.ranges && new Map(seeds.map((seed) => [seed, target.ranges!(seed)]));
const shape = { ...target, ranges: ranges && ((seed: Uint8Array) => ranges.get(seed)!) };

for (let number = first; number < end; number++) {
  Atomics.store(progress, 0, number);
  try {
    await target.read(mutate(seeds, new Choices(number), shape));
    Atomics.add(progress, 1, 1);
  } catch (error) {
    if (!(error instanceof InputError))
      parentPort!.postMessage({ number, cause: (error as Error).stack ?? String(error) });
  }
}
