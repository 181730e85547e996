// Preloaded into a measured process, which then ends its stderr with its peak resident size in kilobytes.
process.on("exit", () => require("node:fs").writeSync(2, `\n${process.resourceUsage().maxRSS}`));
