import type { Address } from "../../heap/views.ts";
import { CACHE_KEY_SHIFT, ClassRecord } from "../layout.ts";
import type { Region } from "../regions.ts";
import type { RuntimeClass } from "./class.ts";

const ENTRY_BYTES = 8;
const MIN_TABLE_BYTES = 16 * ENTRY_BYTES;

/**
 * Adds an answer to a class's cache. A new class's cache is one empty entry at address 0. A table is at most a
 * quarter full, so that the one probe that emitted code makes in line usually hits.
 */
export function cacheAnswer(cls: RuntimeClass, key: Address, answer: number, metadata: Region): number {
  const { i32 } = cls.views;
  const table = cls.word(ClassRecord.Cache);
  const tableBytes = cls.word(ClassRecord.CacheMask) + ENTRY_BYTES;
  const entries: [key: Address, answer: number][] = [];
  for (let at = table >> 2; at < (table + tableBytes) >> 2; at += 2) {
    if (i32[at] !== 0) entries.push([i32[at], i32[at + 1]]);
  }
  if (4 * (entries.length + 1) * ENTRY_BYTES > tableBytes) {
    const grownBytes = Math.max(MIN_TABLE_BYTES, 2 * tableBytes);
    cls.setWord(ClassRecord.Cache, metadata.allocate(grownBytes));
    cls.setWord(ClassRecord.CacheMask, grownBytes - ENTRY_BYTES);
    for (const entry of entries) insert(cls, ...entry);
  }
  insert(cls, key, answer);
  return answer;
}

function insert(cls: RuntimeClass, key: Address, answer: number): void {
  const { i32 } = cls.views;
  const table = cls.word(ClassRecord.Cache);
  const mask = cls.word(ClassRecord.CacheMask);
  let offset = (key >> CACHE_KEY_SHIFT) & mask;
  while (i32[(table + offset) >> 2] !== 0) offset = (offset + ENTRY_BYTES) & mask;
  i32.set([key, answer], (table + offset) >> 2);
}
