// JSON-RPC for the clients of one VM. The host calls it only between turns, while every guest thread is suspended.
import {
  createJSONRPCErrorResponse,
  isJSONRPCID,
  JSONRPCErrorException,
  type JSONRPCResponse,
  JSONRPCServer,
} from "json-rpc-2.0";
import { HEAP_DUMP_FORMATS, writeHeapDump } from "../../analysis/dump/write-dump.ts";
import type { GcEvent } from "../../heap/binding.ts";
import type { Peer, PeerListener } from "../../host/peer.ts";
import { HostTurns } from "../../runtime/threads/host-turns.ts";
import { HistoryKeeper } from "./history.ts";
import { methodsOf, requireMainIsolate, type StreamMethod, type Subject } from "./methods.ts";
import { Parameters, RpcError, refuse } from "./parameters.ts";
import { type Collection, MAIN_ISOLATE_ID } from "./protocol.ts";

const STREAMS = ["GC", "HeapSnapshot"] as const;
type StreamId = (typeof STREAMS)[number];

/** A client with this much unread gets no more of the GC stream, and no further snapshot. */
const MAX_BACKLOG_BYTES = 16 << 20;
/** In a row. Then the client is taken for something that does not speak the protocol. */
const MAX_FAILURES = 32;

interface Client {
  readonly peer: Peer;
  readonly streams: Set<StreamId>;
  /** Its messages since the last that a method answered. */
  failures: number;
}

const invalidRequest = (): JSONRPCResponse =>
  createJSONRPCErrorResponse(null, RpcError.InvalidRequest, "Invalid Request");

const notification = (streamId: StreamId, event: object): string =>
  JSON.stringify({
    jsonrpc: "2.0",
    method: "streamNotify",
    params: { streamId, event: { type: "Event", kind: streamId, isolateId: MAIN_ISOLATE_ID, ...event } },
  });

/** Dart's framing: where the data starts, as a little-endian word; the notification; the data. */
function snapshotEvent(data: Uint8Array, last: boolean): Uint8Array {
  const metadata = new TextEncoder().encode(notification("HeapSnapshot", { last }));
  const bytes = new Uint8Array(4 + metadata.length + data.length);
  new DataView(bytes.buffer).setUint32(0, 4 + metadata.length, true);
  bytes.set(metadata, 4);
  bytes.set(data, 4 + metadata.length);
  return bytes;
}

export class Service {
  private readonly clients = new Set<Client>();
  private readonly history = new HistoryKeeper();
  private readonly rpc = new JSONRPCServer<Client>({ errorListener: () => {} });
  private readonly startMs = performance.now();
  private readonly turns: HostTurns;
  /** They wait for the host's next turn, so that a collection pays for no socket. */
  private readonly unsent: Collection[] = [];

  constructor(private readonly subject: Subject) {
    const { vm } = subject;
    this.turns = HostTurns.of(vm);
    this.history.historyAt(0, vm.heap.usedBytes);
    vm.collectionWatchers.push((event) => this.noteCollection(event));
    const methods = { ...methodsOf(subject, this.history, () => this.uptimeMs), ...this.streamMethods() };
    for (const [name, answer] of Object.entries(methods)) {
      this.rpc.addMethod(name, (values, client) => {
        const result = answer(new Parameters(values), client);
        client.failures = 0;
        return result;
      });
    }
    // The library would echo an id of any kind and depth.
    this.rpc.applyMiddleware(async (next, request, client) =>
      isJSONRPCID(request.id ?? null) ? next(request, client) : invalidRequest(),
    );
    this.rpc.mapErrorToJSONRPCErrorResponse = (id, error: Error) =>
      createJSONRPCErrorResponse(
        id,
        error instanceof JSONRPCErrorException ? error.code : RpcError.Internal,
        error.message,
      );
  }

  connect(peer: Peer): PeerListener {
    const client: Client = { peer, streams: new Set(), failures: 0 };
    this.clients.add(client);
    return {
      receive: (text) => void this.answer(client, text).catch(() => peer.drop()),
      closed: () => void this.clients.delete(client),
    };
  }

  /** Sends the events that are waiting. */
  flush(): void {
    const listeners = this.listenersOf("GC");
    for (const text of this.unsent.splice(0).map((collection) => notification("GC", collection))) {
      for (const { peer } of listeners) if (peer.backlogBytes() < MAX_BACKLOG_BYTES) peer.send(text);
    }
  }

  private get uptimeMs(): number {
    return performance.now() - this.startMs;
  }

  private listenersOf(stream: StreamId): Client[] {
    return [...this.clients].filter(({ streams }) => streams.has(stream));
  }

  private noteCollection(event: GcEvent): void {
    const collection = this.history.addCollection(this.uptimeMs, event);
    if (this.clients.size === 0 || this.listenersOf("GC").length === 0) return;
    if (this.unsent.push(collection) === 1) queueMicrotask(() => this.flush());
  }

  private async answer(client: Client, text: string): Promise<void> {
    const { peer } = client;
    if (++client.failures > MAX_FAILURES) return peer.drop();
    const response = await this.rpc.receiveJSON(text, client).then(undefined, invalidRequest);
    if (response) peer.send(JSON.stringify(response));
    // Turns come sooner after a request, which slows the program, so one that failed does not count.
    if (client.failures === 0) this.turns.noteRequest();
  }

  private streamMethods(): Record<StreamMethod, (parameters: Parameters, client: Client) => { type: "Success" }> {
    return {
      streamListen: (parameters, { streams }) => {
        const stream = parameters.choice("streamId", STREAMS);
        if (streams.has(stream)) refuse(RpcError.AlreadySubscribed, "Stream already subscribed");
        streams.add(stream);
        return { type: "Success" };
      },
      streamCancel: (parameters, { streams }) => {
        if (!streams.delete(parameters.choice("streamId", STREAMS)))
          refuse(RpcError.NotSubscribed, "Stream not subscribed");
        return { type: "Success" };
      },
      requestHeapSnapshot: (parameters, { peer, streams }) => {
        requireMainIsolate(this.subject, parameters);
        const format = parameters.choice("format", HEAP_DUMP_FORMATS, "android");
        if (!streams.has("HeapSnapshot")) refuse(RpcError.NotSubscribed, "Listen to the HeapSnapshot stream first.");
        if (peer.backlogBytes() > MAX_BACKLOG_BYTES) refuse(RpcError.FeatureDisabled, "Read the last snapshot first.");
        writeHeapDump(this.subject.vm, (bytes) => peer.send(snapshotEvent(bytes, false)), format);
        peer.send(snapshotEvent(new Uint8Array(0), true));
        return { type: "Success" };
      },
    };
  }
}
