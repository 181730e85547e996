/** Linux's error numbers, as dexheap.io.Errno knows them. */
export const Errno = {
  NotPermitted: 1,
  NoEntry: 2,
  BadDescriptor: 9,
  Access: 13,
  Busy: 16,
  Exists: 17,
  NotDirectory: 20,
  IsDirectory: 21,
  Invalid: 22,
  TooManyOpen: 24,
  IllegalSeek: 29,
  ReadOnly: 30,
  NameTooLong: 36,
  NotEmpty: 39,
  Loop: 40,
} as const;

export type Errno = (typeof Errno)[keyof typeof Errno];

/** A failed system call. It is no `Error`: asking for a missing file is routine, and needs no host stack. */
export class SystemFailure {
  constructor(readonly errno: Errno) {}
}

export function fail(errno: Errno): never {
  throw new SystemFailure(errno);
}
