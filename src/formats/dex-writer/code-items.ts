import type { ByteWriter } from "./byte-writer.ts";
import type { OutputCode, OutputTry, OutputVariable } from "./model.ts";
import type { Pools } from "./pools.ts";

const enum Debug {
  End = 0,
  AdvanceAddress = 1,
  AdvanceLine = 2,
  StartLocal = 3,
  EndLocal = 5,
  FirstSpecial = 10,
  LineBase = -4,
  LineRange = 15,
}

/** Parameters get no names here: they are declared as any other variable. */
export const hasDebugInfo = ({ lines, variables }: OutputCode): boolean => lines.length > 0 || variables !== undefined;

export function writeDebugInfo(out: ByteWriter, pools: Pools, code: OutputCode, parameterCount: number): void {
  const { lines, variables } = code;
  const changes = variables && changesOf(variables);
  let address = 0;
  let line = lines[1] ?? 0;
  function writeChangesUpTo(limit: number): void {
    while (changes?.length && changes.at(-1)!.address <= limit) {
      const change = changes.pop()!;
      if (change.address > address) {
        out.u1(Debug.AdvanceAddress);
        out.uleb(change.address - address);
      }
      address = change.address;
      out.u1(change.op);
      out.uleb(change.variable.register);
      if (change.op === Debug.EndLocal) continue;
      out.uleb(pools.string(change.variable.name).index + 1);
      out.uleb(pools.type(change.variable.type).index + 1);
    }
  }
  out.uleb(line);
  out.uleb(parameterCount);
  out.reserve(parameterCount);
  for (let index = 0; index < lines.length; index += 2) {
    writeChangesUpTo(lines[index]);
    let addressStep = lines[index] - address;
    let lineStep = lines[index + 1] - line;
    address += addressStep;
    line += lineStep;
    if (lineStep < Debug.LineBase || lineStep >= Debug.LineBase + Debug.LineRange) {
      out.u1(Debug.AdvanceLine);
      out.sleb(lineStep);
      lineStep = 0;
    }
    const special = Debug.FirstSpecial + lineStep - Debug.LineBase;
    if (special + addressStep * Debug.LineRange > 0xff) {
      out.u1(Debug.AdvanceAddress);
      out.uleb(addressStep);
      addressStep = 0;
    }
    out.u1(special + addressStep * Debug.LineRange);
  }
  writeChangesUpTo(code.units.length - 1);
  out.u1(Debug.End);
}

/** The last first. At one address, variables end before others start. */
function changesOf(variables: readonly OutputVariable[]): { address: number; op: Debug; variable: OutputVariable }[] {
  return variables
    .flatMap((variable) => [
      { address: variable.start, op: Debug.StartLocal, variable },
      { address: variable.end, op: Debug.EndLocal, variable },
    ])
    .sort((a, b) => a.address - b.address || b.op - a.op)
    .reverse();
}

export function writeCodeItem(out: ByteWriter, pools: Pools, code: OutputCode, debugOffset: number): void {
  const { units, referenceAddresses, tries } = code;
  out.u2(code.registers);
  out.u2(code.ins);
  out.u2(code.outs);
  out.u2(tries.length);
  out.u4(debugOffset);
  out.u4(units.length);
  const start = out.reserve(2 * units.length);
  for (let address = 0; address < units.length; address++) out.setU2(start + 2 * address, units[address]);
  const entries = pools.entriesOf(code);
  for (let at = 0; at < entries.length; at++) out.setU2(start + 2 * referenceAddresses[at], entries[at].index);
  if (tries.length > 0) writeTries(out, pools, tries);
}

const TRY_BYTES = 8;
/** No count, type index or address in a handler takes more. */
const MAX_LEB_BYTES = 4;

/** Whether the number of tries and the offsets of their handlers are sure to fit in 16 bits. */
export function triesFit(tries: readonly OutputTry[]): boolean {
  let numbers = 1;
  for (const catches of new Set(tries.map((entry) => entry.catches))) numbers += 1 + 2 * catches.length;
  return tries.length <= 0xffff && numbers * MAX_LEB_BYTES <= 0xffff;
}

function writeTries(out: ByteWriter, pools: Pools, tries: readonly OutputTry[]): void {
  out.align();
  const table = out.reserve(TRY_BYTES * tries.length);
  const listStart = out.length;
  const offsets = new Map(tries.map(({ catches }) => [catches, 0]));
  out.uleb(offsets.size);
  for (const catches of offsets.keys()) {
    offsets.set(catches, out.length - listStart);
    out.sleb(catches[catches.length - 1].type === undefined ? 1 - catches.length : catches.length);
    for (const { type, address } of catches) {
      if (type !== undefined) out.uleb(pools.type(type).index);
      out.uleb(address);
    }
  }
  tries.forEach(({ start, end, catches }, index) => {
    const at = table + TRY_BYTES * index;
    out.setU4(at, start);
    out.setU2(at + 4, end - start);
    out.setU2(at + 6, offsets.get(catches)!);
  });
}
