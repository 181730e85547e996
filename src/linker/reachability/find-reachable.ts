import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Vm } from "../../runtime/vm.ts";
import { addAppReflection } from "../reflection/app-reflection.ts";
import { addAppBundles, addLocaleData } from "../reflection/bundles.ts";
import { addCharsets } from "../reflection/charsets.ts";
import { Exposure } from "../reflection/exposure.ts";
import { addLibraryReflection } from "../reflection/library-reflection.ts";
import { Proxies } from "../reflection/proxies.ts";
import { addCuts } from "./cuts.ts";
import type { Facts } from "./facts.ts";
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
  /** The languages and countries whose data is kept. */
  readonly locales: Facts<string>;
  /** What the user keeps: the paths of resources, and the names of whole files. */
  readonly resources: ReadonlySet<string>;
  readonly files: ReadonlySet<string>;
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
  const program = { world, image, exposure, proxies, locales, resources: new Set<string>(), files: new Set<string>() };

  const { "user.language": language = "en", "user.country": country = "US" } = options.properties;
  for (const part of ["en", "US", language, country]) locales.add(part);
  addCuts(world, locales);
  addVmRoots(world);
  addAppReflection(exposure);
  addAppBundles(exposure);
  addLibraryReflection(exposure);
  addCharsets(exposure, classNames);
  addLocaleData(exposure, classNames, locales);
  for (const method of entries(exposure)) world.invoke(method);
  for (const pattern of keep) keepPattern({ ...program, classNames, resourceNames }, pattern);
  world.agenda.run();
  return program;
}
