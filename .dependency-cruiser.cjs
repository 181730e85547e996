// The import rules. docs/architecture.md says what each layer is for.

/** A layer may import only from those before it. */
const LAYERS = [
  "formats",
  "wasm",
  "host",
  "heap",
  "dexer",
  "runtime",
  "linker",
  "natives",
  "interpreter",
  "compiler",
  "android",
  "isolates",
  "analysis",
  "report",
  "service",
  "api",
  "cli",
  "web",
];

const layerRules = LAYERS.slice(0, -1).map((layer, index) => ({
  name: `${layer}-imports-only-lower-layers`,
  from: { path: `^src/${layer}/` },
  to: { path: `^src/(${LAYERS.slice(index + 1).join("|")})/` },
}));

const rules = [
  ...layerRules,
  { name: "source-is-in-a-layer", from: { path: "^src/", pathNot: `^src/(${LAYERS.join("|")})/` }, to: {} },
  { name: "heap-knows-no-dalvik", from: { path: "^src/heap/" }, to: { path: "^src/formats/(dex|classfile|apk)" } },
  {
    name: "only-host-and-cli-use-node",
    from: { path: "^src/", pathNot: "^src/(host|cli)/" },
    to: { dependencyTypes: ["core"] },
  },
  {
    name: "only-cli-picks-the-node-host",
    from: { path: "^src/", pathNot: "^src/(host|cli)/" },
    to: { path: "^src/host/node" },
  },
  { name: "source-needs-no-tooling", from: { path: "^src/" }, to: { path: "^(scripts|test|bench|examples)/" } },
  {
    name: "source-needs-no-dev-dependency",
    from: { path: "^src/" },
    to: { dependencyTypes: ["npm-dev", "npm-no-pkg"] },
  },
  { name: "imports-resolve", from: {}, to: { couldNotResolve: true } },
];

module.exports = {
  forbidden: rules.map((rule) => ({ severity: "error", ...rule })),
  options: {
    doNotFollow: { path: "node_modules" },
    // A type import breaks a layer as much as any other.
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "require", "node", "default"] },
  },
};
