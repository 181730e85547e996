// The script of a dump's page. The build bundles it apart from the CLI, which only copies it into the page.

import { counted, formatBytes } from "../units.ts";
import { byId, element } from "./dom.ts";
import { TOP, TreeModel } from "./tree-model.ts";
import { drawTreemap } from "./treemap.ts";

const MAX_MATCHES = 200;

const model = new TreeModel(JSON.parse(byId("data").textContent!));
let focus = TOP;

function showFocus(): void {
  const crumbs = [TOP, ...model.ancestryOf(focus)].flatMap((row) => [
    row === TOP ? "" : " › ",
    element(
      "button",
      { className: "link", onclick: () => choose(row) },
      row === TOP ? "Whole heap" : model.nameOf(row),
    ),
  ]);
  byId("crumbs").replaceChildren(...crumbs);
  drawTreemap(byId("treemap"), model, focus, choose);
}

function choose(row: number): void {
  focus = row === TOP || model.childrenOf(row).length > 0 ? row : model.rows[row].parent;
  showFocus();
  byId("selection").replaceChildren(...(row === TOP ? [] : describe(row)));
}

function describe(row: number): Node[] {
  const { retainedBytes, objects, values, isCut, step } = model.rows[row];
  const lines = [...(objects === 1 && step >= 0 ? model.pathOf(row) : []), ...(values ? [`  ${values}`] : [])];
  return [
    element("h3", {}, `${model.nameOf(row)} ${objects === 1 ? "retains" : "retain"} ${formatBytes(retainedBytes)}`),
    ...(lines.length > 0 ? [element("pre", { className: "path" }, lines.join("\n"))] : []),
    ...(isCut
      ? [element("p", { className: "faint" }, "What it holds is left out of this page; --class reaches any object.")]
      : []),
  ];
}

/** Its children are made when it is first opened. */
function treeItem(row: number): HTMLElement {
  const list = element("ul", {});
  const toggle = element("button", { className: "toggle", ariaExpanded: "false", ariaLabel: "What it retains" }, "▸");
  toggle.onclick = () => {
    const opens = !list.hasChildNodes();
    list.replaceChildren(...(opens ? model.childrenOf(row).map(treeItem) : []));
    toggle.textContent = opens ? "▾" : "▸";
    toggle.ariaExpanded = String(opens);
  };
  if (model.childrenOf(row).length === 0) toggle.style.visibility = "hidden";
  const size = element("b", {}, formatBytes(model.rows[row].retainedBytes));
  const holder = element("span", { className: "faint" }, ` ${model.holderOf(row)}`);
  return element(
    "li",
    {},
    toggle,
    element("button", { onclick: () => choose(row) }, size, model.nameOf(row), holder),
    list,
  );
}

function showTree(query: string): void {
  if (query === "") return byId("tree").replaceChildren(...model.childrenOf(TOP).map(treeItem));
  const matches = model.search(query);
  const summary = `${counted(matches.length, "match", "matches")} among this page's ${counted(model.rows.length, "row")}`;
  byId("tree").replaceChildren(
    element("li", { className: "faint" }, summary),
    ...matches.slice(0, MAX_MATCHES).map(treeItem),
  );
}

byId("search").oninput = ({ target }) => showTree((target as HTMLInputElement).value.trim());
// In a frame, the page may have no width yet.
new ResizeObserver(showFocus).observe(byId("treemap"));
showFocus();
showTree("");
