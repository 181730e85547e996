import type { AppManifest } from "../../formats/apk/manifest.ts";
import { Access } from "../../formats/dex/access-flags.ts";
import type { ClassDef } from "../../formats/dex/dex-file.ts";
import type { ClassSource } from "../../runtime/classes/loader.ts";
import type { InputCache } from "./input.ts";

/** A class path entry that the user gave, with what it says about how to start it. */
export interface InputSource extends ClassSource {
  readonly cache?: InputCache | undefined;
  classNames(): string[];
  /** Every definition, shadowed ones included. */
  classes(): ClassDef[];
  /** Only an APK has one. */
  manifest(): AppManifest | undefined;
  /** The binary name that a jar manifest gives as `Main-Class`. */
  declaredMainClass(): string | undefined;
  /** The binary names of the classes that declare a main method. Reads every class. */
  mainClasses(): string[];
}

export function isMainMethod(accessFlags: number, name: string, descriptor: string): boolean {
  const required = Access.Public | Access.Static;
  return name === "main" && descriptor === "([Ljava/lang/String;)V" && (accessFlags & required) === required;
}
