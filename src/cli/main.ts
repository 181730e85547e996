import { execute } from "./program.ts";
import { reportFailure } from "./terminal.ts";

// All output is written synchronously, so exiting at once loses none, and spares waiting for V8's compiler threads.
execute(process.argv.slice(2)).catch(reportFailure).then(process.exit);
