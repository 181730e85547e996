import type { Command } from "commander";
import { builtInDevices } from "../../android/catalog.ts";
import { resolveDevice } from "../../android/device.ts";
import { heapSettingsOf } from "../../android/limits.ts";
import { deviceFacts, deviceListText, deviceText } from "../../report/devices.ts";
import { print, printJson } from "../terminal.ts";
import { addReleaseOptions, deviceOf, type ReleaseFlags } from "../vm-flags.ts";

const HELP = `
Examples:
  dexheap devices
  dexheap devices go-edition --json
  adb shell getprop > phone.txt && dexheap devices phone.txt`;

export function describeDevices(command: Command): Command {
  return addReleaseOptions(command)
    .description("list the built-in phones, or show one phone's heap settings")
    .usage("[NAME|FILE] [OPTION...]")
    .argument("[NAME|FILE]", "a built-in name, a build.prop, or the output of `adb shell getprop`")
    .option("--json", "print the result as JSON")
    .addHelpText("after", HELP);
}

export function devicesCommand(name: string | undefined, flags: ReleaseFlags & { json?: boolean }): void {
  const release = { apiLevel: flags.api, runtime: flags.runtime };
  const devices = (name === undefined ? builtInDevices() : [deviceOf(name)]).map((device) => ({
    ...resolveDevice(device, release),
    heap: heapSettingsOf(device, {}, release),
    hasApiLevel:
      flags.api !== undefined || device.properties === undefined || "ro.build.version.sdk" in device.properties,
  }));
  const facts = devices.map((device) => deviceFacts(device, device.hasApiLevel));
  if (flags.json) printJson(name === undefined ? { devices: facts } : facts[0]);
  else print(name === undefined ? deviceListText(facts) : deviceText(facts[0]));
}
