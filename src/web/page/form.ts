import { byId } from "../../report/browser/dom.ts";
import { DEFAULT_SETTINGS, type Settings } from "../protocol.ts";

/** Each setting has a control with its name as the id. */
const controlOf = (name: string): HTMLInputElement => byId(name) as HTMLInputElement;

export function readSettings(): Settings {
  const settingOf = ({ type, checked, disabled, value }: HTMLInputElement): string | boolean =>
    type === "checkbox" ? checked || disabled : value.trim();
  return {
    ...DEFAULT_SETTINGS,
    ...Object.fromEntries(Object.keys(DEFAULT_SETTINGS).map((name) => [name, settingOf(controlOf(name))])),
  };
}

/** What is left out goes back to its default. */
export function showSettings(settings: Partial<Settings>): void {
  for (const [name, value] of Object.entries({ ...DEFAULT_SETTINGS, ...settings })) {
    if (typeof value === "boolean") controlOf(name).checked = value;
    else controlOf(name).value = value;
  }
  enableControls();
}

/** Takes back those of `settings` that the user has not changed since. */
export function forgetSettings(settings: Partial<Settings>): void {
  const changed = Object.entries(readSettings()).filter(([name, value]) => value !== settings[name as keyof Settings]);
  showSettings(Object.fromEntries(changed));
}

/** Only reference counting collects cycles apart from the rest. */
export function enableControls(): void {
  controlOf("cycleCollection").disabled = controlOf("collector").value !== "refcount";
}
