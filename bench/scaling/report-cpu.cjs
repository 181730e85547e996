// Preloaded into a measured process, which then ends its stderr with the microseconds of processor time that it took.
process.on("exit", () => require("node:fs").writeSync(2, `\n${process.cpuUsage().user + process.cpuUsage().system}`));
