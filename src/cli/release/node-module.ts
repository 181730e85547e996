// Stands for node:module in a release build, which must also load in a browser. There, nothing calls what it requires.

/** The runtime's first line declares it: Node's `require`, or undefined in a browser. */
declare const requireBuiltin: ((name: string) => unknown) | undefined;

export const IS_NODE = requireBuiltin !== undefined;

export const createRequire = (): ((name: string) => unknown) => requireBuiltin ?? (() => ({}));
