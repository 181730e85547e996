// Calls in the class library that few programs take, and that would bring much of it into every build. Each such
// method stays out until the program shows a sign of needing it. Without one, calling it ends the run.
import type { Facts } from "./facts.ts";
import type { World } from "./world.ts";

interface Cut {
  /** Methods, classes that the library is not to instantiate, or `METHOD > NAME` for one method's calls or instances. */
  readonly names: readonly string[];
  /** Lifts the cut if the app calls a method whose qualified name matches. */
  readonly appCall?: RegExp;
  /** Lifts the cut if any reachable string matches. */
  readonly text?: RegExp;
  /** Lifts the cut if the build sets a system property whose name matches. */
  readonly property?: RegExp;
  /** Lifts the cut if the build keeps a language or a country that matches. */
  readonly locale?: RegExp;
  /** Lifts the cut if one of these methods is reachable. */
  readonly reached?: readonly string[];
}

const USES_REGEX =
  /^java\.(util\.regex\.|util\.Scanner\.|lang\.String\.(split|matches|replace(All|First))$)|getPathMatcher$/;
const USES_KEYS =
  /^java\.security\.(Signature|Key|AlgorithmParameter|cert\.)|^javax\.(net\.ssl\.|crypto\.KeyAgreement)|^java\.util\.jar\./;

const MAKES_LOCALES =
  /^java\.util\.Locale(\.(<init>|of|forLanguageTag|lookup|filter)$|\$Builder\.)|\.(getAvailableLocales|readObject)$/;

const PARALLEL_STREAMS = [
  "AbstractPipeline.evaluate > evaluateParallel",
  "AbstractPipeline.evaluate > evaluateToNode",
  "AbstractPipeline.evaluateToArrayNode > opEvaluateParallel",
  "AbstractPipeline.sourceSpliterator > opEvaluateParallelLazy",
  ...["Ref", "Int", "Long", "Double"].map((kind) => `Nodes$ToArrayTask$Of${kind}`),
].map((name) => `java.util.stream.${name}`);

export const CUTS: readonly Cut[] = [
  // A build starts at `main`.
  { names: ["dexheap.android.MethodEntry.call"] },
  // In the library, only debugging, or a file or a system property that no phone has, leads to these.
  {
    names: [
      "sun.security.util.Debug",
      "jdk.internal.math.FDBigInteger.toString",
      "java.util.Currency.getValidCurrencyData",
      "java.util.Currency$CurrencyProperty.info",
      "java.util.Currency$1.run > java.io.FileReader",
      "java.util.stream.Tripwire.trip",
      "java.util.Tripwire.trip",
      "jdk.internal.icu.impl.ICUBinary.readHeader > format",
      "java.io.FileInputStream.readAllBytes > format",
      "java.util.Locale.getDefaultExtensions > sun.util.locale.InternalLocaleBuilder",
      "sun.util.locale.provider.LocaleServiceProviderPool.getLocalizedObjectImpl > getLogger",
      "sun.util.locale.provider.LocaleProviderAdapter.<clinit> > getLogger",
      "sun.util.cldr.CLDRLocaleProviderAdapter.createLanguageTagSet > getLogger",
      "java.util.ResourceBundle$Control.needsReload",
    ],
  },
  // No thread switch can come between a read and its compare-and-set, so the counter is never contended.
  { names: ["getProbe", "fullAddCount"].map((name) => `java.util.concurrent.ConcurrentHashMap.addCount > ${name}`) },
  { names: ["dexheap.io.Resources$Connection.getJarFile"], appCall: /JarURLConnection/ },
  { names: ["dexheap.io.Startup.run > java.util.Locale"], property: /^user\./ },
  // A Formatter knows how numbers look in the United States, and asks for the data of any other locale.
  {
    names: [".zero", "$FormatSpecifier.getZero", "$FormatSpecifier.localizedMagnitude"].map(
      (name) => `java.util.Formatter${name} > getInstance`,
    ),
    locale: /^(?!en$|US$)/,
    appCall: MAKES_LOCALES,
    property: /^user\./,
    reached: ["java.text.DecimalFormatSymbols.getInstance"],
  },
  // Only three languages have rules of their own for case.
  {
    names: ["toUpperCaseEx", "toUpperCaseCharArray", "isAfterSoftDotted", "isMoreAbove", "isAfterI", "isBeforeDot"].map(
      (name) => `java.lang.ConditionalSpecialCasing.${name}`,
    ),
    locale: /^(tr|az|lt)$/,
    appCall: MAKES_LOCALES,
    property: /^user\./,
  },
  // The lower case of Σ depends on where words end. What the library itself lowers are names in ASCII.
  { names: ["java.lang.ConditionalSpecialCasing.isFinalCased"], appCall: /^java\.lang\.String\.toLowerCase$/ },
  {
    names: ["Sorter", "Merger", "RunMerger"].map((name) => `java.util.DualPivotQuicksort$${name}`),
    reached: ["java.util.Arrays.parallelSort"],
  },
  { names: ["java.text.CompactNumberFormat"], appCall: /getCompactNumberInstance$/ },
  {
    names: ["java.text.DecimalFormatSymbols.initializeCurrency"],
    appCall: /^java\.(text\.|util\.(Currency|logging)\.|io\.ObjectOutputStream\.)/,
  },
  { names: ["java.security.SecureRandom.getSeed"], appCall: /SecureRandom\.getSeed$/ },
  { names: ["sun.security.provider.CtrDrbg"], appCall: /Security\.setProperty$/ },
  { names: ["java.util.Formatter$FormatSpecifier.printDateTime"], text: /%(\d+\$)?[-#+ 0,(<]*([1-9]\d*)?[tT][A-Za-z]/ },
  { names: ["java.util.Formatter$FormatSpecifier.hexDouble"], text: /%(\d+\$)?[-#+ 0<]*([1-9]\d*)?(\.\d+)?[aA]/ },
  {
    names: ["forUnicodeScript", "forUnicodeBlock"].map((name) => `java.util.regex.CharPredicates.${name}`),
    appCall: USES_REGEX,
  },
  // The image's own patterns are compiled already.
  {
    names: ["java.util.regex.Pattern.matcher > compile"],
    reached: ["java.util.regex.Pattern.<init>", "java.util.regex.Pattern.readObject"],
  },
  { names: ["java.util.regex.Pattern.N"], text: /\\N\{/ },
  {
    names: ["java.util.regex.Pattern.normalize", "java.util.regex.Pattern$NFCCharProperty"],
    appCall: /^java\.util\.regex\.Pattern\.compile$/,
  },
  {
    names: PARALLEL_STREAMS,
    appCall: /\.parallel(Stream|SetAll)?$|^java\.util\.stream\.StreamSupport\./,
  },
  {
    names: ["java.security.Policy.getPolicyNoCheck", "java.security.ProtectionDomain.mergePermissions"],
    appCall: /^java\.security\.(Policy|ProtectionDomain|AccessControlContext)\.|getProtectionDomain$/,
  },
  { names: ["sun.security.ec.SunEC$ProviderService.newInstance"], appCall: USES_KEYS },
  { names: ["java.util.jar.JarVerifier"], appCall: /^java\.util\.jar\.|JarURLConnection/ },
  {
    names: ["java.net.InetAddress.getByName", "java.net.URL.getHostAddress > getByName"],
    appCall: /^java\.net\.(?!URI\.(?!toURL)|URL(En|De)coder)|^javax\.(net|xml)\./,
  },
  {
    names: [
      "jar.JarURLConnection",
      ...["file", "http", "https", "ftp"].map((name) => `${name}.Handler.openConnection`),
    ].map((name) => `sun.net.www.protocol.${name}`),
    appCall: /^java\.net\.URL(\.(open|getContent)|ClassLoader)|^javax\.xml\./,
  },
];

export function addCuts(world: World, locales: Facts<string>): void {
  for (const { names, appCall, text, property, locale, reached = [] } of CUTS) {
    const lift = (): void => {
      for (const name of names) world.lifted.add(name);
    };
    for (const name of names) {
      world.cuts.add(name);
      world.cutCallers.add(name.split(" > ")[0]);
    }
    if (Object.keys(world.vm.options.properties).some((name) => property?.test(name))) lift();
    if (appCall) world.app.calls.each((name) => appCall.test(name) && lift());
    if (locale) locales.each((part) => locale.test(part) && lift());
    world.reachedNames.whenAny(reached, lift);
    if (text) for (const { strings } of [world.app, world.library]) strings.each((each) => text.test(each) && lift());
  }
}
