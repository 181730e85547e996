// The script of the live page. The build bundles it apart from the CLI, which only copies it into the page.
import { JSONRPCClient } from "json-rpc-2.0";
import { byId } from "../../report/browser/dom.ts";
import type { Html } from "../../report/page.ts";
import { formatMs } from "../../report/units.ts";
import { type ClassHeapStats, ENDED_REASON, type Results, type Thread } from "../rpc/protocol.ts";
import * as sections from "./sections.ts";

const REFRESH_MS = 1000;
/** The program stands still while its heap is walked, so each wait is this many times as long as the walk. */
const REST_PER_WALK = 30;
const SHOWN_FRAMES = 40;
const SHOWN_INSTANCES = 8;
const SHOWN_ELEMENTS = 32;

const base = location.href.replace(/\/?([?#].*)?$/, "/");
const socket = new WebSocket(`${base.replace("http", "ws")}ws`);
const client = new JSONRPCClient((request) => socket.send(JSON.stringify(request)));
const filter = byId("filter") as HTMLInputElement;
const shown = new Map<string, string>();
const openThreads = new Set([sections.threadKey(1)]);
let threads: readonly Thread[] = [];
let members: readonly ClassHeapStats[] = [];
let question: sections.ClassQuestion | undefined;
let isPointerDown = false;

const ask = <Name extends keyof Results>(name: Name, parameters: object = {}): PromiseLike<Results[Name]> =>
  client.request(name, parameters);

/** Leaves a section alone while the user is clicking or has text selected in it, and keeps the focus. */
function show(id: string, { markup }: Html): void {
  const [section, selection] = [byId(id), getSelection()!];
  const isInUse = isPointerDown || (!selection.isCollapsed && section.contains(selection.anchorNode));
  if (isInUse || shown.get(id) === markup) return;
  const focusedKey = (document.activeElement as HTMLElement | null)?.dataset.key;
  shown.set(id, markup);
  section.innerHTML = markup;
  section.querySelector<HTMLElement>(`[data-key="${focusedKey}"]`)?.focus({ preventScroll: true });
}

const showClasses = (): void => show("classes", sections.classes(members, filter.value.trim(), question));
const showThreads = (): void => show("threads", sections.threads(threads, openThreads));

async function refreshFigures(): Promise<number> {
  const [memory, metadata, history, list, vm] = await Promise.all([
    ask("getMemoryUsage"),
    ask("getMetadataUsage"),
    ask("getHeapHistory"),
    ask("getThreads", { limit: SHOWN_FRAMES }),
    ask("getVM"),
  ]);
  threads = list.threads;
  byId("status").textContent =
    `Running for ${formatMs(Math.round(history.uptimeMs / 1000) * 1000 || history.uptimeMs)}`;
  show("tiles", sections.tiles(memory, metadata, history));
  show("heap", sections.heapChart(memory, history));
  show("collections", sections.collections(history));
  show("isolates", sections.isolates(vm.isolates));
  showThreads();
  return REFRESH_MS;
}

async function refreshClasses(): Promise<number> {
  const profile = await ask("getAllocationProfile");
  members = profile.members;
  showClasses();
  return REST_PER_WALK * profile.walkMs;
}

/** A hidden page asks for nothing. `refresh` resolves to how long it should rest. */
async function keepRefreshing(refresh: () => Promise<number>): Promise<void> {
  for (;;) {
    const restMs = document.hidden ? 0 : await refresh();
    await new Promise((resolve) => setTimeout(resolve, Math.max(REFRESH_MS, restMs)));
  }
}

async function askAboutClass(classId: string): Promise<void> {
  question = classId === question?.classId ? undefined : { classId };
  const asked = question;
  showClasses();
  if (asked) asked.instances = await ask("getInstances", { objectId: classId, limit: SHOWN_INSTANCES });
  showClasses();
}

async function askAboutObject(objectId: string): Promise<void> {
  const asked: sections.ClassQuestion = { ...question!, objectId, object: undefined, path: undefined };
  question = asked;
  showClasses();
  [asked.object, asked.path] = await Promise.all([
    ask("getObject", { objectId, count: SHOWN_ELEMENTS }),
    ask("getRetainingPath", { targetId: objectId, limit: 0 }),
  ]);
  showClasses();
}

function toggleThread(key: string): void {
  if (!openThreads.delete(key)) openThreads.add(key);
  showThreads();
}

addEventListener("pointerdown", () => (isPointerDown = true));
for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, () => (isPointerDown = false));
addEventListener("click", ({ target }) => {
  const key = (target as HTMLElement).closest<HTMLElement>("[data-key]")?.dataset.key ?? "";
  if (key !== "") getSelection()!.removeAllRanges();
  if (key.startsWith("threads/")) toggleThread(key);
  else if (socket.readyState !== WebSocket.OPEN) return;
  else if (key.startsWith("classes/")) void askAboutClass(key);
  else if (key.startsWith("objects/")) void askAboutObject(key);
});
filter.oninput = showClasses;
byId("collect").onclick = () => ask("collectGarbage").then(() => Promise.all([refreshFigures(), refreshClasses()]));
// A download that navigated would close the socket in some browsers.
byId("dump").onclick = () =>
  Object.assign(document.createElement("a"), {
    href: base + (byId("format") as HTMLSelectElement).value,
    download: "",
  }).click();

socket.onmessage = ({ data }) => client.receive(JSON.parse(data));
socket.onopen = () => void Promise.all([keepRefreshing(refreshFigures), keepRefreshing(refreshClasses)]);
socket.onclose = ({ reason }) => {
  document.body.classList.add("ended");
  byId("status").textContent =
    `${reason === ENDED_REASON ? reason : "The connection is lost."} These are the last figures.`;
  for (const id of ["collect", "dump", "format"]) byId(id).toggleAttribute("disabled", true);
};
