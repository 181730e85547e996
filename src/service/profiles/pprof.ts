// pprof's profile.proto, with the sample types of Go's heap profiles.
import { PbfWriter } from "pbf";
import type { AllocationSite } from "./allocation-profiler.ts";
import { labelFrame, type ProfileFrame } from "./stacks.ts";

const enum Field {
  SampleType = 1,
  Sample = 2,
  Mapping = 3,
  Location = 4,
  Function = 5,
  StringTable = 6,
  DefaultSampleType = 14,
}

/** By field number. A string stands for its index in the table, and an array for a packed list. */
interface Message {
  readonly [field: number]: number | string | number[] | Message;
}

const SAMPLE_TYPES = [
  ["alloc_objects", "count"],
  ["alloc_space", "bytes"],
  ["inuse_objects", "count"],
  ["inuse_space", "bytes"],
];
const MAPPING_ID = 1;

/** Each sample has its class as the label "class". The result is not yet gzipped. */
export function pprofOf(sites: readonly AllocationSite[]): Uint8Array {
  const out = new PbfWriter();
  const strings = new Map([["", 0]]);
  const indexOf = (text: string): number => strings.get(text) ?? strings.set(text, strings.size).size - 1;
  function writeFields(message: Message): void {
    for (const [key, value] of Object.entries(message)) {
      if (Array.isArray(value)) out.writePackedVarint(Number(key), value);
      else if (typeof value === "object") out.writeMessage(Number(key), writeFields, value);
      else out.writeVarintField(Number(key), typeof value === "string" ? indexOf(value) : value);
    }
  }
  const ids = new Map<string, number>();
  /** Writes the message the first time that its key is seen. */
  function idOf(field: Field, key: string, fields: Message): number {
    if (!ids.has(key)) writeFields({ [field]: { ...fields, 1: ids.set(key, ids.size + 1).size } });
    return ids.get(key)!;
  }
  const locationIds = new Map<ProfileFrame, number>();
  function locationOf(frame: ProfileFrame): number {
    const known = locationIds.get(frame);
    if (known !== undefined) return known;
    const { name, file, line, firstLine } = frame;
    const method = idOf(Field.Function, `${firstLine} ${name}`, { 2: name, 4: file, 5: firstLine });
    const id = idOf(Field.Location, `${line}:${method}`, { 2: MAPPING_ID, 4: { 1: method, 2: line } });
    locationIds.set(frame, id);
    return id;
  }

  for (const [type, unit] of SAMPLE_TYPES) writeFields({ [Field.SampleType]: { 1: type, 2: unit } });
  // It says that functions, files and lines are all there, so that no reader looks for a binary.
  writeFields({ [Field.Mapping]: { 1: MAPPING_ID, 7: 1, 8: 1, 9: 1 }, [Field.DefaultSampleType]: "alloc_space" });
  for (const { frames, className, allocated, live } of sites) {
    const locations = (frames.length > 0 ? frames : [labelFrame("(runtime)")]).map(locationOf);
    const values = [allocated.objects, allocated.bytes, live.objects, live.bytes].map(Math.round);
    writeFields({ [Field.Sample]: { 1: locations, 2: values, 3: { 1: "class", 2: className } } });
  }
  for (const text of strings.keys()) out.writeStringField(Field.StringTable, text);
  return out.finish();
}
