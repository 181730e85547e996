const { renameSync, rmSync, writeFileSync } = require("node:fs");
const { cachedDataVersionTag } = require("node:v8");

/** Keeps, for later runs on this version of Node, the bytecode that V8 has made of the script by the end of this one. */
module.exports = (script, path) => {
  // Bytecode is good only under the V8 flags that it was saved with. Node's options may set some, and the JIT does.
  if (process.execArgv.length > 0 || process.env.NODE_OPTIONS) return;
  const tag = cachedDataVersionTag();
  process.on("exit", () => {
    if (cachedDataVersionTag() !== tag) return;
    const temporary = `${path}.${process.pid}.tmp`;
    try {
      writeFileSync(temporary, script.createCachedData());
      renameSync(temporary, path);
    } catch (error) {
      // An installation that cannot be written to only starts more slowly.
      if (error.syscall !== "open") rmSync(temporary, { force: true });
    }
  });
};
