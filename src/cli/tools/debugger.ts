// The debugger's sockets.
import type { Socket } from "node:net";
import { InputError } from "../../formats/errors.ts";
import { LOOPBACK, listenOnLoopback } from "../../host/loopback.ts";
import { JdwpAgent } from "../../service/jdwp/agent.ts";
import type { Tool } from "../../service/tool.ts";
import { loadNet } from "../builtins.ts";
import { print, printError, printWarnings } from "../terminal.ts";
import { type DebugOptions, parseAgentlib } from "./agentlib.ts";
import type { ToolFlags } from "./flags.ts";

/** A client that has stopped reading is dropped once this much waits for it, or this long after its last packet. */
const MAX_UNSENT_BYTES = 64 << 20;
const MAX_FLUSH_MS = 1000;

export async function openDebugger({ debug, agentlib }: ToolFlags): Promise<Tool> {
  const options: DebugOptions =
    agentlib === undefined
      ? { port: debug!, isServer: true, waitsForClient: true, isQuiet: false }
      : parseAgentlib(agentlib);
  const sockets = new Set<Socket>();
  let agent: JdwpAgent | undefined;
  function accept(socket: Socket): void {
    sockets.add(socket);
    // A failure closes the socket, and that is all that matters of it.
    socket.on("error", () => {}).on("close", () => sockets.delete(socket));
    if (agent) serve(agent, socket);
  }

  const server = options.isServer ? loadNet().createServer(accept) : undefined;
  if (server) announce(await listenOnLoopback(server, options.port, "the debugger"), options, agentlib !== undefined);
  else accept(await connect(options.port));

  return (vm) => {
    const attached = new JdwpAgent(vm, options.waitsForClient);
    agent = attached;
    for (const socket of sockets) serve(attached, socket);
    // No other client can come.
    if (!server) void Promise.all([...sockets].map(closed)).then(() => attached.stopWaiting());
    return async () => {
      server?.close();
      attached.close();
      await Promise.all([...sockets].map((socket) => closed(hangUp(socket))));
    };
  };
}

function announce(port: number, { refusedHost, waitsForClient, isQuiet }: DebugOptions, isAsJava: boolean): void {
  if (refusedHost)
    printWarnings([
      `the debugger listens on ${LOOPBACK} only, not on ${refusedHost}: a client can run any code in the program.`,
    ]);
  if (isQuiet) return;
  // Tools look for Java's own line, on stdout.
  if (isAsJava) print(`Listening for transport dt_socket at address: ${port}\n`);
  else if (waitsForClient)
    printError(`dexheap: waiting for a debugger on ${LOOPBACK}:${port}, as in: jdb -attach ${port}\n`);
}

function connect(port: number): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const socket = loadNet().connect(port, LOOPBACK, () => resolve(socket));
    const problem = `No debugger is listening on ${LOOPBACK}:${port}.`;
    const remedy = "Start it first, or add server=y to make dexheap listen.";
    socket.once("error", () => reject(new InputError("no-debugger", { problem, remedy })));
  });
}

function serve(agent: JdwpAgent, socket: Socket): void {
  const { receive, end } = agent.connect({
    send: (bytes) => void (socket.writableLength > MAX_UNSENT_BYTES ? socket.destroy() : socket.write(bytes)),
    close: () => hangUp(socket),
  });
  socket.setNoDelay().on("data", receive).on("close", end);
}

function hangUp(socket: Socket): Socket {
  setTimeout(() => socket.destroy(), MAX_FLUSH_MS).unref();
  return socket.end(() => socket.destroy());
}

const closed = (socket: Socket): Promise<unknown> => new Promise((resolve) => socket.once("close", resolve));
