// What the user keeps with --keep, for reflection that the analysis cannot foresee.
import { InputError } from "../../formats/errors.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import { lastNameOf } from "../../runtime/classes/loader.ts";
import { binaryNameOf, descriptorOfBinaryName } from "../../runtime/classes/names.ts";
import type { Exposure } from "../reflection/exposure.ts";
import type { Proxies } from "../reflection/proxies.ts";
import type { Facts } from "./facts.ts";
import { isConcrete } from "./world.ts";

export interface KeepTargets {
  readonly exposure: Exposure;
  readonly proxies: Proxies;
  readonly locales: Facts<string>;
  /** Descriptors. */
  readonly classNames: readonly string[];
  readonly resourceNames: readonly string[];
  readonly resources: Set<string>;
  readonly files: Set<string>;
}

/** As in ProGuard: `*` stays within one package or directory, and `**` does not. */
function matcherOf(pattern: string, separator: string): RegExp {
  const literal = pattern.replace(/[^\w*]/g, (character) => `\\${character}`);
  return new RegExp(`^${literal.replace(/\*+/g, (stars) => (stars.length > 1 ? ".*" : `[^${separator}]*`))}$`);
}

/** Takes `CLASS`, `CLASS#MEMBER`, `proxy:INTERFACE,...`, `resource:PATH`, `file:NAME` and `locale:TAG`. */
export function keepPattern(targets: KeepTargets, written: string): void {
  const pattern = written.trim();
  const [, kind, rest] = /^(proxy|resource|file|locale):(.*)$/is.exec(pattern) ?? [pattern, "class", pattern];
  const keepers = { proxy: keepProxy, resource: keepResources, file: keepFile, locale: keepLocale, class: keepClasses };
  if (keepers[kind.toLowerCase() as keyof typeof keepers](targets, rest.trim())) return;
  throw new InputError("keep-matches-nothing", {
    problem: `--keep ${pattern} matches nothing in the class path or the class library.`,
    remedy:
      "Write com.example.Photo, 'com.example.**', 'com.example.Photo#load', proxy:A,B, resource:PATH or locale:de-CH.",
  });
}

function keepProxy({ exposure: { world }, proxies }: KeepTargets, list: string): boolean {
  const interfaces = list
    .split(/\s*,\s*/)
    .flatMap((name) => (name ? (world.find(descriptorOfBinaryName(name)) ?? [undefined]) : []));
  if (!interfaces.every((type): type is RuntimeClass => type?.isInterface === true)) return false;
  proxies.add(interfaces);
  return true;
}

function keepResources({ resourceNames, resources }: KeepTargets, pattern: string): boolean {
  const matcher = matcherOf(pattern.replace(/^\//, ""), "/");
  const paths = resourceNames.filter((path) => matcher.test(path));
  for (const path of paths) resources.add(path);
  return paths.length > 0;
}

function keepFile({ exposure, files }: KeepTargets, name: string): boolean {
  files.add(lastNameOf(name));
  return exposure.world.vm.linker.appLoader.sources.some((source) => lastNameOf(source.name) === lastNameOf(name));
}

function keepLocale({ locales }: KeepTargets, tag: string): boolean {
  const [language, ...others] = tag.split(/[-_]/);
  for (const part of [language.toLowerCase(), ...others.map((each) => each.toUpperCase())]) locales.add(part);
  return /^[a-z]{2,3}$/i.test(language);
}

function keepClasses({ exposure, classNames }: KeepTargets, pattern: string): boolean {
  const [classPattern, memberPattern] = pattern.split("#");
  const name = classPattern.replaceAll("/", ".");
  const matcher = matcherOf(name, ".");
  const descriptors = name.includes("*")
    ? classNames.filter((each) => matcher.test(binaryNameOf(each)))
    : [descriptorOfBinaryName(name)];
  const classes = descriptors.flatMap((descriptor) => exposure.world.find(descriptor) ?? []);
  const members = matcherOf(memberPattern ?? "*", ".");
  const matched = classes.filter((cls) => keepMembers(exposure, cls, members, memberPattern === undefined));
  return matched.length > 0 || descriptors.some((each) => exposure.world.unlinkable.has(each));
}

function keepMembers(exposure: Exposure, cls: RuntimeClass, matcher: RegExp, isWhole: boolean): boolean {
  const { world } = exposure;
  if (isWhole) {
    exposure.list(cls);
    exposure.exposed.add(cls);
    if (isConcrete(cls)) world.instantiate(cls);
  }
  const fields = cls.fields.filter(({ name }) => matcher.test(name));
  const methods = cls.methods.filter(({ name }) => matcher.test(name));
  for (const field of fields) exposure.access(field);
  for (const method of methods) {
    world.lifted.add(method.qualifiedName);
    world.wholeMethods.add(method);
    exposure.call(method);
  }
  return isWhole || fields.length + methods.length > 0;
}
