import { hierarchy, treemap } from "d3-hierarchy";
import { formatBytes } from "../units.ts";
import { element } from "./dom.ts";
import type { TreeModel } from "./tree-model.ts";

const LEVELS = 4;
const TITLE_PIXELS = 19;
/** A smaller tile could not be seen or hit. */
const MIN_SIDE_PIXELS = 3;
const COLOURS = 6;

const withoutPackages = (name: string): string => name.replace(/\b(?:[a-z_]\w*\.)+(?=[A-Z])/g, "");

/** Draws what `focus` retains. Area stands for bytes, so the part of a tile that its children leave is its own size. */
export function drawTreemap(
  container: HTMLElement,
  model: TreeModel,
  focus: number,
  choose: (row: number) => void,
): void {
  const bytesOf = (row: number): number => model.rows[row]?.retainedBytes ?? 0;
  const root = hierarchy({ row: focus, depth: 0 }, ({ row, depth }) =>
    depth < LEVELS ? model.childrenOf(row).map((child) => ({ row: child, depth: depth + 1 })) : [],
  ).sum(({ row, depth }) => {
    const drawnBytes = depth < LEVELS ? model.childrenOf(row).reduce((sum, child) => sum + bytesOf(child), 0) : 0;
    return Math.max(0, bytesOf(row) - drawnBytes);
  });
  const layout = treemap<(typeof root)["data"]>()
    .size([container.clientWidth, container.clientHeight])
    .paddingTop(({ depth }) => (depth > 0 ? TITLE_PIXELS : 0))
    .round(true)(root);
  const isVisible = ({ parent, x0, x1, y0, y1 }: typeof layout): boolean =>
    parent !== null &&
    Math.min(x1 - x0, y1 - y0) >= MIN_SIDE_PIXELS &&
    y0 - parent.y0 >= (parent.depth > 0 ? TITLE_PIXELS : 0);
  const visible = layout.descendants().filter(isVisible);
  const tiles = visible.map((tile) => {
    const { data, depth, x0, x1, y0, y1 } = tile;
    const size = formatBytes(bytesOf(data.row));
    const title = `${model.nameOf(data.row)}, ${size}\n${model.holderOf(data.row)}`;
    const text = x1 - x0 > 40 && y1 - y0 >= TITLE_PIXELS ? `${withoutPackages(model.nameOf(data.row))} ${size}` : "";
    const button = element("button", { title, onclick: () => choose(data.row) }, element("span", {}, text));
    const colour = layout.children!.indexOf(tile.ancestors().at(-2)!) % COLOURS;
    Object.assign(button.style, {
      left: `${x0}px`,
      top: `${y0}px`,
      width: `${x1 - x0}px`,
      height: `${y1 - y0}px`,
      padding: text === "" ? "0" : "",
      background: `color-mix(in srgb, var(--series-${colour}) ${62 - 11 * depth}%, var(--paper))`,
    });
    // The tree below offers the same objects to the keyboard.
    button.tabIndex = -1;
    return button;
  });
  container.replaceChildren(...tiles);
}
