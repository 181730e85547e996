// Clients that misbehave, and options that are wrong.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import fc from "fast-check";
import { parseAgentlib } from "../../../src/cli/tools/agentlib.ts";
import { commandNumbered } from "../../../src/service/jdwp/commands/index.ts";
import { ErrorCode } from "../../../src/service/jdwp/protocol.ts";
import { commandPacket, HANDSHAKE, PacketSplitter } from "../../../src/service/jdwp/wire.ts";
import { Client, connectTo, data } from "./client.ts";
import { debuggeeJar, startDebuggee, startDexheap } from "./processes.ts";

test("packets are the same however the stream is cut", () => {
  const property = fc.property(
    fc.array(fc.uint8Array({ maxLength: 40 })),
    fc.integer({ min: 1, max: 30 }),
    (bodies, size) => {
      const stream = Buffer.concat([
        Buffer.from(HANDSHAKE),
        ...bodies.map((body, id) => commandPacket(id, 0x0102, body)),
      ]);
      const splitter = new PacketSplitter();
      const packets = [];
      for (let at = 0; at < stream.length; at += size) packets.push(...splitter.split(stream.subarray(at, at + size)));
      assert.deepEqual(packets, [HANDSHAKE, ...bodies.map((data, id) => ({ id, command: 0x0102, data }))]);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("nonsense, silence and a second client cost the program nothing", async (t) => {
  const { program, port } = await startDebuggee(t, ["--debug", "0"], ["edit"]);
  const silent = await connectTo(port);
  for (const greeting of ["GET / HTTP/1.1\r\n\r\n", "J?"])
    await once((await connectTo(port)).end(greeting).resume(), "close");

  const client = await Client.attach(port);
  await assert.rejects(Client.attach(port), /hung up/);
  assert.equal((await client.send(99, 1)).error, ErrorCode.NotImplemented);
  assert.equal((await client.send(9, 1, data().long(4096))).error, ErrorCode.InvalidObject);
  assert.equal((await client.send(2, 1, data().int(1))).error, ErrorCode.IllegalArgument);
  assert.doesNotMatch(program.output, /edited/);
  client.socket.write(data().int(0x7fff_ffff).int(0).finish());
  assert.equal(await program.exit, 0);
  assert.match(program.output, /edited null 0 2 \(3, 4\) 1\nend\n$/);
  silent.destroy();
});

test("commands with arbitrary arguments are answered, and leave the heap sound", async (t) => {
  const { program, port } = await startDebuggee(t, ["--debug", "0", "--verify-heap"], ["edit"]);
  const client = await Client.attach(port);
  // So that small ids name classes, their members and objects.
  await client.ask(1, 3);
  await client.ask(1, 5);
  for (let id = 1; id < 12; id++) for (const members of [4, 5, 11]) await client.ask(2, members, data().long(id));

  // Those that end the session, let the program run or change it are a client's right.
  const excluded = ["1.6", "1.9", "1.10", "3.2", "9.3", "11.3", "13.3"];
  const commands = Array.from({ length: 18 << 8 }, (_, number) => number).filter(
    (number) => commandNumbered(number) && !excluded.includes(`${number >> 8}.${number & 0xff}`),
  );
  const part = fc.record({
    kind: fc.constantFrom("long", "long", "int", "byte"),
    value: fc.oneof({ weight: 6, arbitrary: fc.nat(14) }, fc.integer()),
  });
  const errors = new Set<number>();
  for (const [number, parts] of fc.sample(fc.tuple(fc.constantFrom(...commands), fc.array(part)), {
    seed: 1,
    numRuns: 1000,
  })) {
    const body = data();
    for (const { kind, value } of parts) body[kind](value);
    const { error } = await client.send(number >> 8, number & 0xff, body);
    assert.notEqual(error, ErrorCode.Internal, `command ${number >> 8}.${number & 0xff} with ${JSON.stringify(parts)}`);
    errors.add(error);
  }
  assert.ok(errors.has(ErrorCode.None) && errors.size > 8);
  client.socket.destroy();
  assert.equal(await program.exit, 0);
  assert.match(program.output, /edited null 0 2 \(3, 4\) 1\nend\n$/);
});

test("a port in use, and a debugger that is not there, end with code 2", async (t) => {
  const { port } = await startDebuggee(t, ["--debug", "0"], []);
  const second = startDexheap(t, ["run", await debuggeeJar(), "--debug", String(port)]);
  assert.equal(await second.exit, 2);
  assert.match(second.output, new RegExp(`^dexheap: Cannot listen on port ${port} .* it is in use`));

  // Nothing listens on a client's own port, and no other process can take it.
  const client = connect({ port, host: "127.0.0.1", localAddress: "127.0.0.1" }).on("error", () => {});
  t.after(() => client.destroy());
  await once(client, "connect");
  const agent = `-agentlib:jdwp=transport=dt_socket,address=${client.localPort}`;
  const third = startDexheap(t, ["run", await debuggeeJar(), agent]);
  assert.equal(await third.exit, 2);
  assert.match(third.output, /No debugger is listening/);
});

test("-agentlib takes what IDEs print, and nothing that leaves this machine", () => {
  const options = { port: 5005, isServer: true, waitsForClient: false, isQuiet: false, refusedHost: "*" };
  assert.deepEqual(parseAgentlib("jdwp=transport=dt_socket,server=y,suspend=n,address=*:5005"), options);
  assert.equal(parseAgentlib("jdwp=transport=dt_socket,server=n,suspend=y,address=localhost:41").isServer, false);
  for (const [text, message] of [
    ["hprof=cpu", /not the debugger's agent/],
    ["jdwp=transport=dt_shmem,address=5", /no transport 'dt_shmem'/],
    ["jdwp=server=y,address=db.example:5005", /loopback only/],
    ["jdwp=address=*:5005", /loopback only/],
    ["jdwp=server=yes,address=5005", /server=y or server=n/],
    ["jdwp=server=y,address=70000", /port up to 65535/],
    ["jdwp=server=y,onthrow=Error", /does not take 'onthrow=Error'/],
  ] as const) {
    assert.throws(() => parseAgentlib(text), { code: "bad-agentlib", message });
  }
});
