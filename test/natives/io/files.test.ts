import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { LimitError } from "../../../src/formats/errors.ts";
import { Errno, SystemFailure } from "../../../src/natives/io/files/errno.ts";
import { GuestFiles } from "../../../src/natives/io/files/guest-files.ts";
import { CURRENT, MAX_OPEN_FILES, OpenFlag } from "../../../src/natives/io/files/open-files.ts";

const QUOTA_BYTES = 16 * 1024;
const CREATE = OpenFlag.Read | OpenFlag.Write | OpenFlag.Create;

function guestFiles(): GuestFiles {
  const unused = (): never => assert.fail("Files must not touch the host.");
  const host = {
    wallClockMs: () => 0,
    randomBytes: unused,
    readStdin: unused,
    writeStdout: unused,
    writeStderr: unused,
  };
  return new GuestFiles(host, QUOTA_BYTES);
}

function assertFails(errno: Errno, call: () => unknown): void {
  assert.throws(call, (thrown) => thrown instanceof SystemFailure && thrown.errno === errno);
}

function contents({ open }: GuestFiles, fd: number): number[] {
  const bytes = new Uint8Array(QUOTA_BYTES);
  return [...bytes.subarray(0, open.read(fd, bytes, 0))];
}

const assertPassesQuota = (call: () => void): void => assert.throws(call, LimitError);

test("a write past the quota fails whole, and leaves the file as it was", () => {
  const files = guestFiles();
  const fd = files.open.open("a", CREATE, 0o600);
  files.open.write(fd, Uint8Array.of(1, 2), CURRENT);
  assertPassesQuota(() => files.open.write(fd, new Uint8Array(QUOTA_BYTES), CURRENT));
  assertPassesQuota(() => files.open.write(fd, Uint8Array.of(1), 2 ** 50));
  assertPassesQuota(() => files.open.truncate(fd, 2 ** 40));
  assert.deepEqual(contents(files, fd), [1, 2]);
});

test("empty directories count against the quota too", () => {
  const { tree } = guestFiles();
  assertPassesQuota(() => {
    for (let i = 0; i < QUOTA_BYTES; i++) tree.makeDirectory(`d${i}`, 0o700);
  });
});

test("space comes back when the last name, descriptor and mapping have gone", () => {
  const { tree, open } = guestFiles();
  const fd = open.open("a", CREATE, 0o600);
  open.truncate(fd, 5000);
  tree.link("a", "b");
  const mapping = open.map(fd, { position: 0, memory: new Uint8Array(8), writeBack: true });
  tree.remove("a");
  tree.remove("b");
  open.close(fd);
  assert.equal(tree.quota.freeBytes, QUOTA_BYTES - 5000);
  open.unmap(mapping);
  assert.equal(tree.quota.freeBytes, QUOTA_BYTES);
});

test("a read-only file cannot be written, removed, replaced, linked or made writable", () => {
  const files = guestFiles();
  const { tree, open } = files;
  files.addReadOnly("/data/app/a.apk", Uint8Array.of(7));
  open.open("mine", CREATE, 0o600);
  assertFails(Errno.ReadOnly, () => open.open("/data/app/a.apk", OpenFlag.Read | OpenFlag.Truncate, 0));
  assertFails(Errno.ReadOnly, () => tree.remove("/data/app/a.apk"));
  assertFails(Errno.ReadOnly, () => tree.rename("mine", "/data/app/a.apk"));
  assertFails(Errno.NotPermitted, () => tree.link("/data/app/a.apk", "alias"));
  assertFails(Errno.ReadOnly, () => tree.findOwned("/data/app/a.apk"));
  const fd = open.open("../../app/a.apk", OpenFlag.Read, 0);
  assertFails(Errno.BadDescriptor, () => open.map(fd, { position: 0, memory: new Uint8Array(1), writeBack: true }));
  assert.deepEqual(contents(files, fd), [7]);
});

test("descriptors run out, and the lowest free one is reused", () => {
  const { open } = guestFiles();
  for (let fd = 3; fd < MAX_OPEN_FILES; fd++) open.open("/dev/null", OpenFlag.Read, 0);
  assertFails(Errno.TooManyOpen, () => open.open("/dev/null", OpenFlag.Read, 0));
  open.close(9);
  assert.equal(open.open("/dev/null", OpenFlag.Read, 0), 9);
});

test("stores to overlapping mappings all reach the file and each other", () => {
  const files = guestFiles();
  const fd = files.open.open("a", CREATE, 0o600);
  files.open.truncate(fd, 3);
  const [first, second] = [new Uint8Array(3), new Uint8Array(2)];
  files.open.map(fd, { position: 0, memory: first, writeBack: true });
  files.open.map(fd, { position: 1, memory: second, writeBack: true });
  first[1] = 4;
  second[1] = 5;
  assert.deepEqual(contents(files, fd), [0, 4, 5]);
  assert.deepEqual([...first, ...second], [0, 4, 5, 4, 5]);
});

test("any series of writes and truncations gives what a plain array gives", () => {
  const step = fc.record({ at: fc.nat(300), bytes: fc.option(fc.uint8Array({ minLength: 1, maxLength: 40 })) });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
      const files = guestFiles();
      const fd = files.open.open("a", CREATE, 0o600);
      const model: number[] = [];
      for (const { at, bytes } of steps) {
        while (model.length < at) model.push(0);
        model.splice(at, bytes?.length ?? model.length, ...(bytes ?? []));
        if (bytes) files.open.write(fd, bytes, at);
        else files.open.truncate(fd, at);
      }
      assert.deepEqual(contents(files, fd), model);
    }),
    { seed: 1, numRuns: 100 },
  );
});
