// The heap messages of Dalvik and ART. They are matched with all white space removed, so it does not matter where a
// terminal or a bug tracker wrapped them.

export interface Collection {
  readonly runtime: "art" | "dalvik";
  /** "Background", "GC_FOR_ALLOC" */
  readonly cause: string;
  /** On ART: "young concurrent copying". */
  readonly collector?: string;
  readonly freedBytes: number;
  /** After the collection. Absent before Android 2.3. */
  readonly usedBytes?: number;
  readonly heapBytes?: number;
  /** Bitmaps and buffers, on Android 2.3. */
  readonly externalBytes?: number;
  readonly pausesMs: number[];
  readonly totalMs: number;
}

/** What the heap says between collections. */
export interface HeapNotice {
  readonly kind: "waited" | "blocking-gc" | "reached-limit" | "cleared-soft-references" | "grew";
  /** The limit that was reached, or the allocation that was the reason. */
  readonly bytes?: number;
  readonly ms?: number;
}

export const SIZE = "\\d+(?:\\.\\d+)?[KMG]?B";
const TIME = "(?:\\d+(?:\\.\\d+)?(?:[nuµμm]?s)|0(?![\\d.]))";
const UNIT_BYTES: Record<string, number> = { B: 1, KB: 2 ** 10, MB: 2 ** 20, GB: 2 ** 30 };
const UNIT_MS: Record<string, number> = { ns: 1e-6, ms: 1, s: 1000, "": 0 };

export const squashed = (text: string): string => text.replace(/\s+/g, "");
export const unitBytesOf = (size: string): number => UNIT_BYTES[size.replace(/[\d.]/g, "")];
export const bytesOfSize = (size: string): number => Math.round(Number.parseFloat(size) * unitBytesOf(size));
const msOf = (time: string): number =>
  Number((Number.parseFloat(time) * (UNIT_MS[time.replace(/[\d.]/g, "")] ?? 1e-3)).toFixed(6));

/** Whatever matches this is reported, either as a collection or as a line that was not understood. */
export const COLLECTION_MARK =
  /GC(?:_[A-Z_]{1,30})?freed|AllocSpace(?:objects|bytes)|GC_(?:FOR_M?ALLOC|CONCURRENT|EXPLICIT|BEFORE_OOM|EXTERNAL_ALLOC)(?<!WAIT_FOR_\w{0,20})/;
export const NOTICE_MARK =
  /WaitForGcToComplete|WAIT_FOR_CONCURRENT_GC|(?:Starting|Waitingfor)ablockingGC|ClamptargetGCheap|ForcingcollectionofSoftRef|Growheap\(/;

const ART = new RegExp(
  `GCfreed(?:\\d+\\((${SIZE})\\)AllocSpaceobjects|(${SIZE})AllocSpacebytes),\\d+\\((${SIZE})\\)LOSobjects,` +
    `-?\\d+%free,(${SIZE})/(${SIZE}),paused(${TIME}(?:,${TIME}){0,20})?,?total(${TIME})`,
);
const DALVIK =
  /(GC_[A-Z_]{1,30})freed(<?)(\d+)K(?:\(\d+\))?,-?\d+%free(\d+)K\/(\d+)K,(?:external(\d+)K\/\d+K,)?paused(\d+)ms(?:\+(\d+)ms)?(?:,total(\d+)ms)?(?![+,])/;
const EARLY_DALVIK = /(GC(?:_[A-Z_]{1,30})?)freed(\d+)objects\/(\d+)bytesin(\d+)ms/;

export const ART_CAUSES =
  "Alloc|Background|Explicit|NativeAlloc(?:Background|Blocking)?|CollectorTransition|HomogeneousSpaceCompact|" +
  "DisableMovingGc|HeapTrim|Instrumentation|Debugger|Hprof|ProfileSaver";
const ART_COLLECTOR_WORD = /young|sticky|partial|concurrent|copying|marksweep|mark|sweep|compact|semispace|\+/g;
const ART_NAMES = new RegExp(`(${ART_CAUSES})((?:${ART_COLLECTOR_WORD.source.replace("marksweep|", "")}){1,8})GCfreed`);

export function parseCollection(text: string): Collection | undefined {
  const compact = squashed(text);
  const art = ART.exec(compact);
  if (art) {
    const [, objects, bytes, large, used, heap, pauses, total] = art;
    return {
      runtime: "art",
      ...artNamesOf(text, compact),
      freedBytes: bytesOfSize(objects ?? bytes) + bytesOfSize(large),
      usedBytes: bytesOfSize(used),
      heapBytes: bytesOfSize(heap),
      pausesMs: pauses?.split(",").map(msOf) ?? [],
      totalMs: msOf(total),
    };
  }
  const dalvik = DALVIK.exec(compact);
  if (dalvik) {
    const [, cause, isBelowOne, freed, used, heap, external, first, second, total] = dalvik;
    const pausesMs = (second === undefined ? [first] : [first, second]).map(Number);
    return {
      runtime: "dalvik",
      cause,
      freedBytes: isBelowOne ? 0 : 1024 * Number(freed),
      usedBytes: 1024 * Number(used),
      heapBytes: 1024 * Number(heap),
      externalBytes: external === undefined ? undefined : 1024 * Number(external),
      pausesMs,
      totalMs: total === undefined ? pausesMs.reduce((a, b) => a + b) : Number(total),
    };
  }
  const early = EARLY_DALVIK.exec(compact);
  if (early === null) return undefined;
  const totalMs = Number(early[4]);
  return { runtime: "dalvik", cause: early[1], freedBytes: Number(early[3]), pausesMs: [totalMs], totalMs };
}

/** Vendors add causes and collectors, so words that we do not know are taken as they stand. */
function artNamesOf(text: string, compact: string): { cause: string; collector?: string } {
  const known = ART_NAMES.exec(compact);
  if (known) return { cause: known[1], collector: known[2].match(ART_COLLECTOR_WORD)!.join(" ") };
  const words = /\b([A-Z]\w{0,40}) ([a-z+ -]{1,60}) GC freed/.exec(text.replace(/\s+/g, " "));
  return { cause: words?.[1] ?? "unknown", collector: words?.[2] };
}

const WAITED = new RegExp(`WaitForGcToCompleteblocked\\w{0,100}?for(${TIME})|WAIT_FOR_CONCURRENT_GCblocked(\\d+ms)`);
const CLAMPED = new RegExp(`ClamptargetGCheapfrom${SIZE}to(${SIZE})`);
const FORCED = new RegExp(`ForcingcollectionofSoftReferencesfor(?:(${SIZE})|(\\d+)-byte)allocation`);
const GREW = new RegExp(`Growheap\\(fragcase\\)to${SIZE}for(\\d+)-byteallocation`);

export function parseNotice(compact: string): HeapNotice | undefined {
  const [waited, clamped, forced, grew] = [WAITED, CLAMPED, FORCED, GREW].map((pattern) => pattern.exec(compact));
  if (waited) return { kind: "waited", ms: msOf(waited[1] ?? waited[2]) };
  if (clamped) return { kind: "reached-limit", bytes: bytesOfSize(clamped[1]) };
  if (forced) return { kind: "cleared-soft-references", bytes: forced[1] ? bytesOfSize(forced[1]) : Number(forced[2]) };
  if (grew) return { kind: "grew", bytes: Number(grew[1]) };
  return /(?:Starting|Waitingfor)ablockingGC/.test(compact) ? { kind: "blocking-gc" } : undefined;
}
