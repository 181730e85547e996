// The value of -agentlib:jdwp=, as IDEs print it.
import { InputError } from "../../formats/errors.ts";

export interface DebugOptions {
  readonly port: number;
  /** Whether dexheap listens. If not, the debugger does, and dexheap connects to it. */
  readonly isServer: boolean;
  readonly waitsForClient: boolean;
  readonly isQuiet: boolean;
  /** Another host than this one, which the user asked to listen on. */
  readonly refusedHost?: string | undefined;
}

const EXAMPLE = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=5005";
const ANY_HOST = /^(\*|0\.0\.0\.0|\[::\])$/;
const THIS_HOST = /^(|localhost|127\.0\.0\.1|\[::1\])$/i;

function fail(problem: string, remedy = `Write ${EXAMPLE}.`): never {
  throw new InputError("bad-agentlib", { problem, remedy });
}

/** `text` is what follows `-agentlib:`. The defaults are Java's. */
export function parseAgentlib(text: string): DebugOptions {
  if (!text.startsWith("jdwp="))
    fail(`-agentlib:${text} is not the debugger's agent with its options, and there is no other.`);
  const settings = new Map([
    ["server", "n"],
    ["suspend", "y"],
    ["quiet", "n"],
    ["transport", "dt_socket"],
    ["address", ""],
  ]);
  for (const setting of text.slice("jdwp=".length).split(",").filter(Boolean)) {
    const [, name = setting, value] = /^(\w+)=(.*)$/.exec(setting) ?? [];
    if (!settings.has(name) || value === undefined) {
      fail(
        `-agentlib:jdwp does not take '${setting}'.`,
        `It takes ${[...settings.keys()].join(", ")}, as in ${EXAMPLE}.`,
      );
    }
    settings.set(name, value);
  }
  const isOn = (name: string): boolean =>
    /^[yn]$/.test(settings.get(name)!)
      ? settings.get(name) === "y"
      : fail(`-agentlib:jdwp needs ${name}=y or ${name}=n.`);
  if (settings.get("transport") !== "dt_socket")
    fail(`-agentlib:jdwp has no transport '${settings.get("transport")}'.`);
  const isServer = isOn("server");
  const address = settings.get("address") || (isServer ? "0" : "");
  const [, host = "", port] = /^(?:(.*):)?(\d{1,5})$/.exec(address) ?? [];
  if (!(Number(port) <= 0xffff)) fail(`-agentlib:jdwp needs a port up to 65535 in address=${address}.`);
  if (!THIS_HOST.test(host) && !(isServer && ANY_HOST.test(host))) {
    fail(
      `The debugger uses loopback only, so it cannot use ${host}.`,
      `Write address=${port}, and reach another machine with ssh -L or -R.`,
    );
  }
  const refusedHost = THIS_HOST.test(host) ? undefined : host;
  return { port: Number(port), isServer, waitsForClient: isOn("suspend"), isQuiet: isOn("quiet"), refusedHost };
}
