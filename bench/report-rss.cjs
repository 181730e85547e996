// Preloaded into a measured process, which then ends its stderr with its peak resident size in kilobytes.
const fs = require("node:fs");

// On Linux, maxRSS starts at the size of the parent.
const STATUS = "/proc/self/status";
const peakKb = () =>
  fs.existsSync(STATUS) ? /VmHWM:\s*(\d+)/.exec(fs.readFileSync(STATUS, "utf8"))[1] : process.resourceUsage().maxRSS;

process.on("exit", () => fs.writeSync(2, `\n${peakKb()}`));
