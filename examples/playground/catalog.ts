import type { Example, Variation } from "../../src/web/protocol.ts";

const under = (collector: string): Variation => ({ label: collector, settings: { collector } });

/** The first runs when the page opens. */
export const EXAMPLES: readonly Example[] = [
  {
    name: "Feed",
    title: "Scavenging",
    summary: "Most objects die young",
    guide:
      "A feed makes posts and keeps one in twelve. New objects fill the nursery; a scavenge copies out the few that " +
      "live, and those that survive twice become old. Press Replay to watch slowly, or try another collector.",
    settings: { device: "phone-hdpi" },
    variations: [
      ...["generational", "mark-sweep", "copying", "mark-compact", "refcount"].map(under),
      { label: "Call a method", action: "call", settings: { method: "Feed.age", args: "135" } },
    ],
  },
  {
    name: "Leak",
    title: "A leak",
    summary: "A listener that is never removed",
    guide:
      "Each closed screen stays in a static list of listeners, so no collection can free it, and the heap climbs to " +
      "this phone's limit. The heap at the moment of the error shows what holds them.",
    settings: { device: "phone-hdpi" },
    variations: [
      { label: "Leaking" },
      { label: "What holds it?", action: "inspect" },
      { label: "Fixed", settings: { args: "unregister" } },
    ],
  },
  {
    name: "Cycle",
    title: "A reference cycle",
    summary: "What counting alone never frees",
    guide:
      "A document and its pages point at each other, so their counts never reach zero. Counting alone, as ARC does " +
      "on iOS, leaks them all. A weak reference or a cycle collector mends that, and tracing never had the problem.",
    settings: { device: "phone-hdpi", collector: "refcount" },
    variations: [
      { label: "Counting alone", settings: { cycleCollection: false } },
      { label: "With a weak reference", settings: { cycleCollection: false, args: "weak" } },
      { label: "With cycle collection" },
      { label: "Tracing", settings: { collector: "generational" } },
    ],
  },
  {
    name: "Fragments",
    title: "Fragmentation",
    summary: "Out of memory with room to spare",
    guide:
      "Deleting three messages in four leaves every page full of small holes. Dalvik only sweeps, so larger objects " +
      "find no place although half of the heap is free. A compacting collector slides the survivors together.",
    settings: { device: "dalvik-classic" },
    variations: [{ label: "Sweeping" }, { label: "Compacting", settings: { collector: "mark-compact" } }],
  },
  {
    name: "Editor",
    title: "largeHeap",
    summary: "An app that really needs more",
    guide:
      "A photo editor keeps 18 versions of a picture for undo. This phone gives an app 48 MB, or 128 MB if its " +
      "manifest asks for largeHeap. Fit finds the smallest heap that is enough, and the phones that have it.",
    settings: { device: "phone-hdpi-512" },
    variations: [
      { label: "Without largeHeap", settings: { largeHeap: "off" } },
      { label: "With largeHeap", settings: { largeHeap: "on" } },
      { label: "On which phones does it fit?", action: "fit", settings: { device: "" } },
    ],
  },
  {
    name: "Scroll",
    title: "Jank",
    summary: "With and without idle collection",
    guide:
      "A list scrolls at 60 frames a second, and each frame leaves a few milliseconds spare. A collection in the " +
      "middle of a frame makes it late. With idle collection the same work is done in the gaps between frames.",
    settings: { device: "phone-hdpi-512" },
    variations: [
      { label: "Without idle collection", settings: { idleCollection: false } },
      { label: "With idle collection" },
    ],
  },
];
