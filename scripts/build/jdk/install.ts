import { BuildError } from "../../support/bundle.js";

export function installJdk<T>(_directory: string, _find: () => T | undefined): T {
  throw new BuildError("The build needs OpenJDK 17. Install it, or point DEXHEAP_JDK at it.");
}
