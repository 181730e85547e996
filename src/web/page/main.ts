// The page's script: it keeps the chosen program, and turns buttons into jobs.

import { byId, element } from "../../report/browser/dom.ts";
import { formatBytes } from "../../report/units.ts";
import type { Action, Example, Settings, Variation } from "../protocol.ts";
import { acceptFiles } from "./file-input.ts";
import { enableControls, forgetSettings, readSettings, showSettings } from "./form.ts";
import { Results } from "./results.ts";
import { Runner } from "./runner.ts";
import { offerThemes } from "./theme.ts";

const examples: (Example & { source: string })[] = JSON.parse(byId("data").textContent!);
const runner = new Runner();
const results = new Results();
let loadProgram: () => Promise<File[]>;
/** The settings that were meant for this program, and would mislead about another. */
let programSettings: Partial<Settings> = {};
let jobCount = 0;

async function start(action: Action): Promise<void> {
  const job = ++jobCount;
  const settings = readSettings();
  const { mainClass, method, args } = settings;
  programSettings = { ...programSettings, mainClass, method, args };
  runner.stop();
  results.begin();
  try {
    const files = await loadProgram();
    if (job === jobCount) runner.start({ action, files, settings }, (event) => results.receive(event));
  } catch {
    results.end({ tone: "bad", text: "The example could not be fetched. Check that the server is running." });
  }
}

function stop(): void {
  if (!results.isBusy) return;
  jobCount++;
  runner.stop();
  results.end({ tone: "neutral", text: "Stopped." });
}

function press(group: string, pressed: Element | undefined): void {
  for (const button of byId(group).querySelectorAll("button")) button.ariaPressed = String(button === pressed);
}

function introduce(title: string, guide: string, source: string | undefined, variations: HTMLElement[]): void {
  byId("title").textContent = title;
  byId("guide").textContent = guide;
  byId("source").textContent = source ?? "";
  byId("source-box").hidden = source === undefined;
  byId("variations").replaceChildren(...variations);
}

function openExample(example: (typeof examples)[number]): void {
  const fileName = `${example.name}.apk`;
  loadProgram = async (): Promise<File[]> => {
    const response = await fetch(`playground/${fileName}`);
    if (!response.ok) throw new Error(response.statusText);
    return [new File([await response.blob()], fileName)];
  };
  const buttonOf = ({ label, action = "run", settings }: Variation): HTMLElement => {
    const button = element("button", {}, label);
    button.onclick = () => {
      press("variations", button);
      programSettings = { ...example.settings, ...settings };
      showSettings(programSettings);
      void start(action);
    };
    return button;
  };
  const buttons = example.variations.map(buttonOf);
  press("examples", byId(`example-${example.name}`));
  introduce(example.title, example.guide, example.source, buttons);
  buttons[0].click();
}

function openFiles(files: File[]): void {
  const title = files.map(({ name }) => name).join(", ");
  // Files of the same names are the same program, built again.
  if (title !== byId("title").textContent) forgetSettings(programSettings);
  loadProgram = async () => files;
  press("examples", undefined);
  history.replaceState(null, "", location.pathname);
  const size = formatBytes(files.reduce((sum, file) => sum + file.size, 0));
  introduce(title, `${size}, read in this tab. Nothing is uploaded.`, undefined, []);
  void start("run");
}

function startAsSet(action: Action): void {
  press("variations", undefined);
  void start(action);
}

for (const action of ["run", "fit", "call", "inspect"] as const) byId(action).onclick = () => startAsSet(action);
for (const example of examples) {
  byId(`example-${example.name}`).onclick = () => {
    history.replaceState(null, "", `#${example.name}`);
    openExample(example);
  };
}
byId("stop").onclick = stop;
byId("collector").onchange = enableControls;
addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Escape") stop();
  if (key !== "Enter") return;
  if (ctrlKey || metaKey) startAsSet("run");
  else if (target instanceof HTMLInputElement && target.type === "text")
    startAsSet(readSettings().method ? "call" : "run");
});
acceptFiles(openFiles);
offerThemes(() => results.applyTheme());
openExample(examples.find(({ name }) => `#${name}` === location.hash) ?? examples[0]);
