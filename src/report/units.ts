const BYTE_UNITS = ["B", "KB", "MB", "GB", "TB"];

/** In powers of 1024, as Android counts. */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.max(0, Math.floor(Math.log2(Math.abs(bytes)) / 10)), BYTE_UNITS.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1))} ${BYTE_UNITS[power]}`;
}

export function formatMs(ms: number): string {
  if (ms >= 7_200_000) return `${formatCount(Math.round(ms / 3_600_000))} h`;
  if (ms >= 120_000) return `${Number((ms / 60_000).toFixed(1))} min`;
  return ms >= 1000 ? `${Number((ms / 1000).toFixed(2))} s` : `${Number(ms.toPrecision(3))} ms`;
}

export const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export const formatShare = (share: number): string => `${Number((100 * share).toFixed(share < 0.1 ? 1 : 0))}%`;

/** "1 object", "2 objects". */
export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${formatCount(count)} ${count === 1 ? noun : plural}`;
