// The Profile of the Chrome DevTools Protocol, which is what a .cpuprofile file holds.
import { SAMPLE_MS, type TimeSample } from "./cpu-profiler.ts";
import { labelFrame, type ProfileFrame } from "./stacks.ts";

export interface ProfileNode {
  readonly id: number;
  /** Its line counts from 0, and those of `positionTicks` from 1. */
  readonly callFrame: { functionName: string; scriptId: string; url: string; lineNumber: number; columnNumber: number };
  hitCount: number;
  readonly children: number[];
  readonly positionTicks: { line: number; ticks: number }[];
}

/** Times are in microseconds. */
export interface CpuProfile {
  readonly nodes: ProfileNode[];
  readonly startTime: number;
  readonly endTime: number;
  readonly samples: number[];
  /** From each sample's predecessor to it, so a sample lasts for the next one's delta. */
  readonly timeDeltas: number[];
}

/** Some viewers count samples and ignore their times, so a long one is repeated. */
const MAX_REPEATS = 1000;

export function cpuProfileOf(taken: readonly TimeSample[]): CpuProfile {
  const tree = new CallTree();
  const [samples, timeDeltas]: number[][] = [[], [0]];
  let endTime = 0;
  for (const { frames, ms } of taken) {
    const node = tree.nodeOf(frames);
    const ticks = Math.min(MAX_REPEATS, Math.round(ms / SAMPLE_MS));
    const duration = Math.round((1000 * ms) / ticks);
    for (let tick = 0; tick < ticks; tick++) {
      samples.push(node.id);
      timeDeltas.push(duration);
    }
    endTime += ticks * duration;
    node.hitCount += ticks;
    const line = frames[0]?.line;
    const position = node.positionTicks.find((each) => each.line === line);
    if (position) position.ticks += ticks;
    else if (line) node.positionTicks.push({ line, ticks });
  }
  return { nodes: tree.nodes, startTime: 0, endTime, samples, timeDeltas: timeDeltas.slice(0, -1) };
}

class CallTree {
  readonly nodes: ProfileNode[] = [];
  private readonly root = this.add(labelFrame("(root)"));
  private readonly children = new Map<string, ProfileNode>();
  private readonly leaves = new Map<readonly ProfileFrame[], ProfileNode>();

  nodeOf(frames: readonly ProfileFrame[]): ProfileNode {
    const path = frames.length > 0 ? frames : [labelFrame("(program)")];
    if (!this.leaves.has(frames))
      this.leaves.set(
        frames,
        path.reduceRight((parent, frame) => this.childOf(parent, frame), this.root),
      );
    return this.leaves.get(frames)!;
  }

  private childOf(parent: ProfileNode, frame: ProfileFrame): ProfileNode {
    const key = `${parent.id} ${frame.firstLine} ${frame.name}`;
    let child = this.children.get(key);
    if (!child) {
      child = this.add(frame);
      parent.children.push(child.id);
      this.children.set(key, child);
    }
    return child;
  }

  private add({ name, file, firstLine }: ProfileFrame): ProfileNode {
    const callFrame = {
      functionName: name,
      scriptId: "0",
      url: file,
      lineNumber: firstLine - 1,
      columnNumber: file ? 0 : -1,
    };
    const node = { id: this.nodes.length + 1, callFrame, hitCount: 0, children: [], positionTicks: [] };
    this.nodes.push(node);
    return node;
  }
}
