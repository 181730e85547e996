// Spares verifying a method that an earlier run verified. A verdict follows from the dex file and from the answers
// that the verifier got about other classes, so it holds wherever the same questions get the same answers.
import type { ClassDef, DexFile } from "../formats/dex/dex-file.ts";
import type { MethodDef } from "../formats/dex/records.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { Guard } from "./flow/guards.ts";
import { type Verdict, verifyMethod } from "./verifier/verify-method.ts";

/** Plain data. The questions are in the order asked, so that checking them loads what verifying would. */
export type Proof = readonly [
  answers: readonly (readonly [descriptor: string, answer: string])[],
  guards: readonly Guard[],
];

/** For one dex file's exact content. */
export interface ProofStore {
  get(key: string): Proof | undefined;
  set(key: string, proof: Proof): void;
}

type LookUp = (descriptor: string) => RuntimeClass | undefined;

const stores = new WeakMap<DexFile, ProofStore>();

export function keepProofs(dex: DexFile, store: ProofStore): void {
  stores.set(dex, store);
}

/** All that the verifier can see of a class. A loader and a name identify one, and no name holds a semicolon. */
function answerOf(cls: RuntimeClass | undefined): string {
  return cls ? `${cls.loader.id}${cls.isInterface ? "i" : "c"}${cls.descriptor}${answerOf(cls.superclass)}` : "";
}

/** A method keeps one proof for each `purpose`, as their lookups answer differently. */
export function verifyOrRecall(def: ClassDef, method: MethodDef, purpose: "run" | "load", lookUp: LookUp): Verdict {
  const store = stores.get(def.dex);
  if (store === undefined) return verifyMethod(def, method, { lookUp });
  const key = purpose + method.index;
  const known = store.get(key);
  if (known?.[0].every(([descriptor, answer]) => answerOf(lookUp(descriptor)) === answer)) {
    return { error: undefined, guards: known[1] };
  }
  const answers: [string, string][] = [];
  const verdict = verifyMethod(def, method, {
    lookUp(descriptor) {
      const cls = lookUp(descriptor);
      answers.push([descriptor, answerOf(cls)]);
      return cls;
    },
  });
  if (verdict.error === undefined) store.set(key, [answers, verdict.guards]);
  return verdict;
}
