export type MountEntry = { readonly name: string } & (
  | { readonly kind: "file"; readonly sizeBytes: number; readonly modifiedMs: number }
  | { readonly kind: "directory" }
  /** `target` is a path within the mount. */
  | { readonly kind: "link"; readonly target: string }
  /** A name that is taken by something that the guest may not have: a device, or a link that leads outside. */
  | { readonly kind: "denied" }
);

/**
 * A directory that the guest is granted. Paths are relative, with no "." or "..", and "" is the directory itself.
 * The guest's own paths and links are resolved before they get here.
 */
export interface Mount {
  list(directory: string): MountEntry[];
  read(file: string): Uint8Array;
  /** The directory on this machine, if it is one, by which another thread can mount it too. */
  readonly location?: string | undefined;
  /** Absent if the mount is read-only. */
  readonly changes?: MountChanges | undefined;
}

export interface MountChanges {
  write(file: string, bytes: Uint8Array): void;
  makeDirectory(directory: string): void;
  /** A directory is emptied first. */
  remove(path: string): void;
}
