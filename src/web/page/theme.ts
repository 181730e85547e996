import { byId } from "../../report/browser/dom.ts";

/** Follows the system until the user presses the button. */
export function offerThemes(onChange: () => void): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const button = byId("theme");
  let isDark = system.matches;
  const apply = (wantsDark: boolean): void => {
    isDark = wantsDark;
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
    button.textContent = isDark ? "Light theme" : "Dark theme";
    onChange();
  };
  button.onclick = () => apply(!isDark);
  system.onchange = () => apply(system.matches);
  apply(isDark);
}
