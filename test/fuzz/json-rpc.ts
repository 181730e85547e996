// An input is one message from a client of the service.
import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import type { Vm } from "../../src/runtime/vm.ts";
import { RpcError } from "../../src/service/rpc/parameters.ts";
import { Service } from "../../src/service/rpc/service.ts";
import { texts } from "./seeds.ts";
import { sharingVm, startSubject } from "./subject.ts";
import { refusal, type Target } from "./target.ts";

const request = (method: string, params?: object): object => ({ jsonrpc: "2.0", id: 1, method, params });
const isolateId = "isolates/main";

const REQUESTS = [
  ...["getVersion", "getVM", "getMetadataUsage"].map((method) => request(method)),
  ...["getIsolate", "getMemoryUsage", "getHeapHistory", "collectGarbage"].map((method) =>
    request(method, { isolateId }),
  ),
  request("getThreads", { isolateId, limit: 2 }),
  request("getAllocationProfile", { gc: true }),
  request("getInstances", { objectId: "Subject", limit: 3 }),
  request("getObject", { objectId: "objects/1" }),
  request("getObject", { objectId: "objects/2", offset: 1, count: 2 }),
  request("getRetainingPath", { targetId: "objects/1", limit: 2 }),
  [request("streamListen", { streamId: "GC" }), { ...request("streamCancel", { streamId: "GC" }), id: undefined }],
  [request("streamListen", { streamId: "HeapSnapshot" }), request("requestHeapSnapshot", { format: "android" })],
];

/** Returns the codes of the errors in the answer. */
async function ask(service: Service, text: string): Promise<number[]> {
  const answers: { jsonrpc?: string; id?: unknown; error?: { code: number; message: string } }[] = [];
  let isDropped = false;
  const { receive, closed } = service.connect({
    send: (message) => void (typeof message === "string" && answers.push(...[JSON.parse(message)].flat())),
    backlogBytes: () => 0,
    drop() {
      isDropped = true;
    },
  });
  receive(text);
  await setImmediate();
  closed();
  assert.ok(!isDropped, "The client was cut off for one message.");
  for (const { jsonrpc, id = null, error } of answers) {
    assert.ok(jsonrpc === "2.0" && (id === null || /^(string|number)$/.test(typeof id)), "The answer is no JSON-RPC.");
    assert.notEqual(error?.code, RpcError.Internal, error?.message);
  }
  return answers.flatMap(({ error }) => error?.code ?? []);
}

async function start(): Promise<{ vm: Vm; service: Service }> {
  const vm = await startSubject();
  const service = new Service({ vm, otherIsolates: () => [] });
  // So that the first ids name objects and arrays.
  for (const objectId of ["Subject", "java.lang.Object[]", "int[]", "java.lang.String"]) {
    assert.deepEqual(await ask(service, JSON.stringify(request("getInstances", { objectId, limit: 2 }))), []);
  }
  return { vm, service };
}

const answer = sharingVm(start, ({ vm, service }, bytes) => {
  vm.scheduler.runUntilIdle();
  return ask(service, new TextDecoder().decode(bytes));
});

export const JSON_RPC: Target = {
  isText: true,
  isJson: true,
  quickCount: 200,
  seeds: () => texts(...REQUESTS.map((each) => JSON.stringify(each))),
  async read(bytes) {
    if ((await answer(bytes)).length > 0) throw refusal("The request was refused.");
  },
};
