import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { adler32 } from "../../src/formats/adler32.ts";

test("the sum is zlib's at every alignment and length, and when it is continued", () => {
  const patterns = [new Uint8Array(20_000).fill(0xff), Uint8Array.from({ length: 20_000 }, (_, i) => (i * i) >> 3)];
  for (const bytes of patterns.flatMap((all) => [0, 1, 2, 3, 19_997].map((start) => all.subarray(start)))) {
    const expected = deflateSync(bytes).subarray(-4).readUInt32BE();
    assert.equal(adler32(bytes), expected);
    assert.equal(adler32(bytes.subarray(1001), adler32(bytes.subarray(0, 1001))), expected);
  }
});
