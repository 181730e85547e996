// The limits on what a user's files may hold. Each lies well above real apps. docs/limits.md states them.

const MIB = 2 ** 20;
const GIB = 2 ** 30;

/** A file that is read whole: code, an archive, a mapping. Node reads no more at once. */
export const MAX_FILE_BYTES = 2 * GIB - 1;
export const MAX_DEVICE_FILE_BYTES = 16 * MIB;
/** For files that are decoded as one string: batches, argument files and saved footprints. */
export const MAX_TEXT_FILE_BYTES = 256 * MIB;
/** What is kept of standard input, so that every run of a program can be given the same. */
export const MAX_REPLAYED_INPUT_BYTES = GIB;

export const MAX_ZIP_ENTRY_BYTES = 512 * MIB;
/** All that is unpacked from an archive, and from those inside it, may take one largest entry and this multiple of it. */
export const MAX_ZIP_EXPANSION = 20;

export const MAX_LOG_BYTES = 2 * GIB;
export const MAX_DUMP_BYTES = 16 * GIB;
export const MAX_DUMP_OBJECTS = 500_000_000;
export const MAX_DUMP_REFERENCES = 1_000_000_000;
/** Summed over a dump's classes, each with those that it inherits. */
export const MAX_DUMP_FIELDS = 20_000_000;

/** Of arrays, annotations and dynamic constants inside one another. It bounds the host's stack. */
export const MAX_VALUE_NESTING = 64;
export const MAX_SUPERTYPE_LEVELS = 400;
