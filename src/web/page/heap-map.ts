// Draws a page map: a square for each page, in address order, coloured by its space and filled as far as the page is.

import { PAGE_BYTES } from "../../heap/layout.ts";
import type { PageMap } from "../../heap/page-map.ts";
import { PageKind } from "../../heap/spaces/page-pool.ts";
import { byId, element } from "../../report/browser/dom.ts";
import { counted, formatBytes, formatShare } from "../../report/units.ts";

interface Space {
  readonly name: string;
  /** A class that the style sheet gives a colour. */
  readonly look: string;
  readonly kinds: readonly PageKind[];
}

const spacesOf = (collector: string): Space[] => [
  { name: "New objects", look: "new", kinds: [PageKind.Eden] },
  { name: "Survivors", look: "survivors", kinds: [PageKind.ToSpace, PageKind.Aged] },
  {
    name: collector === "generational" ? "Old objects" : "Small objects",
    look: "old",
    kinds: [PageKind.Old, PageKind.Sparse],
  },
  { name: "Large objects", look: "large", kinds: [PageKind.Large, PageKind.YoungLarge] },
  { name: "Pinned", look: "pinned", kinds: [PageKind.Pinned] },
  { name: "Classes and literals", look: "immortal", kinds: [PageKind.Immortal] },
  { name: "Free", look: "free", kinds: [PageKind.Free] },
];

const MIN_SLOTS = 256;
const HOLE_OPACITY = 0.22;

interface Grid {
  readonly columns: number;
  /** From one square to the next, in the screen's own pixels. */
  readonly pitch: number;
}

/** The room for pages grows by doubling, so that a square seldom changes place. */
function gridFor(pageCount: number, { width, height }: HTMLCanvasElement): Grid {
  const slots = Math.max(MIN_SLOTS, 2 ** (Math.ceil(2 * Math.log2(pageCount)) / 2));
  let pitch = Math.max(1, Math.floor(Math.sqrt((width * height) / slots)));
  while (pitch > 1 && Math.floor(width / pitch) * Math.floor(height / pitch) < pageCount) pitch--;
  return { columns: Math.floor(width / pitch), pitch };
}

/** `mostPages` is the length of the run's longest map. */
export function drawHeapMap({ kinds, filledBytes }: PageMap, mostPages: number, collector: string): void {
  const canvas = byId("map") as HTMLCanvasElement;
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = canvas.getContext("2d")!;
  const { columns, pitch } = gridFor(mostPages, canvas);
  const side = pitch - (pitch < 4 ? 0 : Math.ceil(pitch / 12));
  const slots = Array.from({ length: columns * Math.floor(canvas.height / pitch) }, (_, page) => page);

  byId("spaces").replaceChildren();
  for (const space of spacesOf(collector)) {
    const pages = slots.filter((page) => space.kinds.includes(kinds[page] ?? PageKind.Free));
    if (pages.length === 0) continue;
    const bytes = pages.reduce((sum, page) => sum + (filledBytes[page] ?? 0), 0);
    context.fillStyle = getComputedStyle(addToLegend(space, pages.length, bytes)).backgroundColor;
    for (const page of pages) {
      const [left, top] = [(page % columns) * pitch, Math.floor(page / columns) * pitch];
      const filled = space.look === "free" ? side : Math.ceil((side * filledBytes[page]) / PAGE_BYTES);
      context.globalAlpha = HOLE_OPACITY;
      context.fillRect(left, top, side, side - filled);
      context.globalAlpha = 1;
      context.fillRect(left, top + side - filled, side, filled);
    }
  }
}

/** Returns the swatch. The legend says in words what the map shows. */
function addToLegend({ name, look }: Space, pageCount: number, bytes: number): HTMLElement {
  const swatch = element("i", { className: look });
  const figures = ` ${formatBytes(bytes)} in ${counted(pageCount, "page")}, ${formatShare(bytes / (pageCount * PAGE_BYTES))} full`;
  const hasFigures = look !== "free" && look !== "immortal";
  byId("spaces").append(element("span", {}, swatch, element("b", {}, name), hasFigures ? figures : ""));
  return swatch;
}
