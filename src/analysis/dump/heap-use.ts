import type { Device } from "../../android/device.ts";
import { HeapId } from "../../formats/hprof/tags.ts";
import { usableShare } from "../fit/precision.ts";
import type { Dominators } from "../graph/dominators.ts";
import { forEachRun, shallowBytesOf } from "../graph/heap-graph.ts";

export interface HeapUse {
  readonly objects: number;
  readonly totalBytes: number;
  /** Strongly reachable. The next two are parts of it. */
  readonly reachableBytes: number;
  readonly zygoteBytes: number;
  readonly imageBytes: number;
  /** What counts against the limit: all that is reachable but the boot image. */
  readonly chargedBytes: number;
}

export interface DeviceFit {
  readonly name: string;
  readonly growthLimitBytes: number;
  readonly heapSizeBytes: number;
  readonly fits: boolean;
  readonly fitsWithLargeHeap: boolean;
}

export function heapUseOf(dominators: Dominators): HeapUse {
  const { graph, reachableBytes } = dominators;
  const reachableIn = { [HeapId.App]: 0, [HeapId.Zygote]: 0, [HeapId.Image]: 0 };
  let totalBytes = 0;
  forEachRun(graph, (start, end, heap) => {
    let [all, reachable] = [0, 0];
    for (let node = start; node < end; node++) {
      all += shallowBytesOf(graph, node);
      if (dominators.isReachable(node)) reachable += shallowBytesOf(graph, node);
    }
    totalBytes += all;
    reachableIn[heap] += reachable;
  });
  const [zygoteBytes, imageBytes] = [reachableIn[HeapId.Zygote], reachableIn[HeapId.Image]];
  return {
    objects: graph.nodeCount,
    totalBytes,
    reachableBytes,
    zygoteBytes,
    imageBytes,
    chargedBytes: reachableBytes - imageBytes,
  };
}

export function fitOnDevices(chargedBytes: number, devices: readonly Device[]): DeviceFit[] {
  return devices.map((device) => {
    const { growthLimitBytes, heapSizeBytes } = device.heap;
    const fitsIn = (limitBytes: number): boolean => chargedBytes <= usableShare(device) * limitBytes;
    return {
      name: device.name,
      growthLimitBytes,
      heapSizeBytes,
      fits: fitsIn(growthLimitBytes),
      fitsWithLargeHeap: fitsIn(heapSizeBytes),
    };
  });
}
