// Resource bundles that are classes: the library's locale data, and the app's own.
import { binaryNameOf } from "../../runtime/classes/names.ts";
import type { Facts } from "../reachability/facts.ts";
import { LOCALE_DATA } from "../release/left-out.ts";
import type { Exposure } from "./exposure.ts";

/** By the first part of a bundle's name: the methods of sun.util.resources.LocaleData that load it. */
const LOADERS: Readonly<Record<string, readonly string[]>> = {
  FormatData: ["getDateFormatData", "getNumberFormatData"],
  JavaTimeSupplementary: ["setSupplementary"],
  CalendarData: ["getCalendarData"],
  CurrencyNames: ["getCurrencyNames"],
  LocaleNames: ["getLocaleNames"],
  TimeZoneNames: ["getTimeZoneNames"],
  BreakIteratorInfo: ["getBreakIteratorInfo"],
  BreakIteratorResources: ["getBreakIteratorResources"],
  CollationData: ["getCollationData"],
};

/** CLDR's parents that are no prefix of their children, such as en_001 of en_GB. */
const REGION_GROUP = /^\d{3}$/;

/** `locales` has the languages and countries of the run, and those that the user keeps. */
export function addLocaleData(exposure: Exposure, libraryClasses: readonly string[], locales: Facts<string>): void {
  const { world } = exposure;
  addNamedLocales(exposure, locales);
  for (const descriptor of libraryClasses) {
    const [, family, locale] = LOCALE_DATA.exec(descriptor) ?? [];
    if (!Object.hasOwn(LOADERS, family)) continue;
    const parts = (locale?.split("_") ?? []).filter((part) => !REGION_GROUP.test(part) && part.length !== 4);
    const keep = (): void => exposure.construct(world.libraryClass(binaryNameOf(descriptor)), 0);
    const loaders = LOADERS[family].map((name) => `sun.util.resources.LocaleData.${name}`);
    world.reachedNames.whenAny(loaders, () => locales.whenAll(parts, keep));
  }
}

/** By Locale's constants, and by strings such as "de" and "pt-BR" if the app makes locales of strings. */
function addNamedLocales({ world }: Exposure, locales: Facts<string>): void {
  const { vm, app } = world;
  const { views, objects, strings } = vm;
  app.staticReads.each(({ owner, type, offset }) => {
    if (owner.name !== "java.util.Locale" || type !== owner.descriptor) return;
    const base = views.loadRef(objects.fieldOf(views.loadRef(offset), "baseLocale"));
    for (const part of ["language", "region"]) locales.add(strings.read(views.loadRef(objects.fieldOf(base, part))));
  });
  const makers = ["Locale.<init>", "Locale.of", "Locale.forLanguageTag", "Locale$Builder.<init>"];
  app.calls.whenAny(
    makers.map((name) => `java.util.${name}`),
    () =>
      app.strings.each((text) => {
        const tags =
          /^([a-z]{2,3}|[A-Z]{2})$/.exec(text) ?? text.match(/\b[a-z]{2,3}([-_][A-Z\d][a-zA-Z\d]{1,3})+/g) ?? [];
        for (const part of tags.flatMap((tag) => tag.split(/[-_]/))) locales.add(part);
      }),
  );
}

/** A bundle's classes are named by a string, with or without a locale after it. */
export function addAppBundles(exposure: Exposure): void {
  const { world } = exposure;
  const bundle = world.libraryClass("java.util.ResourceBundle");
  // The library may be the one to ask, as a Logger does.
  world.reachedNames.when("java.util.ResourceBundle.getBundleImpl", () => {
    for (const descriptor of world.vm.linker.appLoader.sources.flatMap((source) => [...source.classNames()])) {
      const baseName = binaryNameOf(descriptor).replace(/_[a-z]{2,3}(_\w+)?$/, "");
      world.app.strings.when(baseName, () => {
        const cls = world.find(descriptor);
        if (cls?.isSubtypeOf(bundle)) exposure.construct(cls, 0);
      });
    }
  });
}
