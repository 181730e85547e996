// The entry of the script that a browser's workers run.
import { webHost } from "../../host/web.ts";
import { parentChannel, readShared } from "../../host/web-workers.ts";
import { serve } from "./worker.ts";

serve(parentChannel(), { host: webHost(), readShared });
