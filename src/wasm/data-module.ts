import { END, Encoder } from "./encoder.ts";
import { i32 } from "./instructions.ts";
import { MEMORY_IMPORT } from "./link.ts";
import { PREAMBLE, Section } from "./module.ts";

export interface Segment {
  readonly address: number;
  readonly bytes: Uint8Array;
}

/** A module that does nothing but fill `env.memory`. The engine copies many small pieces faster than a script can. */
export function encodeDataModule(segments: readonly Segment[]): Uint8Array<ArrayBuffer> {
  const out = new Encoder();
  out.code(PREAMBLE);
  out.section(Section.Type, (types) => types.unsigned(0));
  out.section(Section.Import, (imports) => {
    imports.unsigned(1);
    imports.name("env");
    imports.name("memory");
    imports.code(MEMORY_IMPORT);
  });
  out.section(Section.Data, (data) =>
    data.list(segments, ({ address, bytes }) => {
      data.code([0, i32.const(address), END]);
      data.sized(bytes);
    }),
  );
  return out.bytes;
}
