import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Vm } from "../../runtime/vm.ts";
import { addAppReflection } from "../reflection/app-reflection.ts";
import { addAppBundles, addLocaleData } from "../reflection/bundles.ts";
import { addCharsets } from "../reflection/charsets.ts";
import { Exposure } from "../reflection/exposure.ts";
import { addLibraryReflection } from "../reflection/library-reflection.ts";
import { Proxies } from "../reflection/proxies.ts";
import { addCuts } from "./cuts.ts";
import { ImageScan } from "./image-scan.ts";
import { keepPattern } from "./keep.ts";
import { addVmRoots } from "./vm-roots.ts";
import { World } from "./world.ts";

export interface Roots {
  /** Names what the host will call, once the app's classes can be loaded. */
  readonly entries: (exposure: Exposure) => readonly RuntimeMethod[];
  readonly keep: readonly string[];
}

export interface Program {
  readonly world: World;
  readonly image: ImageScan;
  readonly exposure: Exposure;
  readonly proxies: Proxies;
  /** The descriptors of all that the class library and the class path hold, kept or not. */
  readonly classNames: readonly string[];
  /** The paths of the resources that the user keeps. */
  readonly resources: ReadonlySet<string>;
}

/** The VM must be fresh from the boot image. No guest code runs, and no class is initialised. */
export function findReachable(vm: Vm, { entries, keep }: Roots): Program {
  const { linker, views, options } = vm;
  // A Class object is made with its loader, which a run attaches only once it has started.
  linker.attach(linker.appLoader, views.loadRef(linker.bootClass("Ljava/lang/ClassLoader;").field("scl").offset));
  const world = new World(vm);
  const exposure = new Exposure(world);
  const proxies = new Proxies(exposure);
  const image = new ImageScan(world, exposure);
  const locales = world.facts<string>();
  const sources = [...linker.bootLoader.sources, ...linker.appLoader.sources];
  const classNames = sources.flatMap((source) => [...source.classNames()]);
  const resourceNames = sources.flatMap((source) => [...source.resourceNames()]);
  const resources = new Set<string>();

  const { "user.language": language = "en", "user.country": country = "US" } = options.properties;
  for (const part of ["en", "US", language, country]) locales.add(part);
  addCuts(world);
  addVmRoots(world);
  addAppReflection(exposure);
  addAppBundles(exposure);
  addLibraryReflection(exposure);
  addCharsets(exposure, classNames);
  addLocaleData(exposure, classNames, locales);
  for (const method of entries(exposure)) world.invoke(method);
  for (const pattern of keep)
    keepPattern({ exposure, proxies, locales, classNames, resourceNames, resources }, pattern);
  world.agenda.run();
  return { world, image, exposure, proxies, classNames, resources };
}
