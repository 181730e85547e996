const { accessSync, constants, renameSync, rmSync, writeFileSync } = require("node:fs");
const { dirname } = require("node:path");
const v8 = require("node:v8");

/** Keeps, for later runs on this version of Node, the bytecode that V8 has made of the script by the end of this one. */
module.exports = (script, path) => {
  // Bytecode is good only under the V8 flags that it was saved with. Node's options may set some.
  if (process.execArgv.length > 0 || process.env.NODE_OPTIONS || !isWritable(dirname(path))) return;
  // The VM sets some too, but only for speed, which this one run can spare.
  v8.setFlagsFromString = () => {};
  process.on("exit", () => {
    const temporary = `${path}.${process.pid}.tmp`;
    try {
      writeFileSync(temporary, script.createCachedData());
      renameSync(temporary, path);
    } catch {
      rmSync(temporary, { force: true });
    }
  });
};

/** An installation that cannot be written to only starts more slowly. */
function isWritable(directory) {
  try {
    accessSync(directory, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
