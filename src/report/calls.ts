import { bytesToHex } from "@noble/hashes/utils";
import { stringifyJson } from "../formats/json.ts";
import { oneLine } from "./text-table.ts";

export interface CallRow {
  readonly outcome: string;
  readonly result?: unknown;
  readonly error?: string;
  readonly reason?: string;
}

export interface SiteRow extends CallRow {
  readonly caller: string;
  readonly pc: number;
  readonly line?: number;
  readonly args?: readonly unknown[];
}

/** A string or number bare, bytes in hex, and all else as JSON. */
export function formatResult(result: unknown, indent?: number): string {
  if (result instanceof Uint8Array) return bytesToHex(result);
  if (Object.is(result, -0)) return "-0";
  return typeof result === "object" ? stringifyJson(result, indent) : String(result);
}

const formatFailure = ({ outcome, error, reason }: CallRow): string => `${outcome}: ${error ?? reason}`;

/** Always one line, so that the lines of the output match the calls. */
export function formatBatchRow(row: CallRow): string {
  if (row.outcome !== "returned") return `! ${oneLine(formatFailure(row))}\n`;
  return `${row.result === undefined ? "" : oneLine(formatResult(row.result))}\n`;
}

export function formatSiteRow(row: SiteRow): string {
  const site = `${row.caller} @${row.pc.toString(16).padStart(4, "0")}${row.line === undefined ? "" : ` line ${row.line}`}`;
  const args = row.args ? `(${row.args.map((arg) => stringifyJson(arg)).join(", ")})` : "(?)";
  const result = row.result === undefined ? "returned" : stringifyJson(row.result);
  return `${[site, args, row.outcome === "returned" ? result : `! ${formatFailure(row)}`].map(oneLine).join("\t")}\n`;
}
