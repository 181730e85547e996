// The entry of the script that Node's workers run.

import { serve } from "../api/isolates/worker.ts";
import { nodeHost } from "../host/node.ts";
import { parentChannel } from "../host/node-workers.ts";
import { withCache } from "./cache/inputs.ts";
import { saveAll } from "./cache/records.ts";
import { Directory, NODE_ZIP_CODEC } from "./files.ts";
import { mountDirectory } from "./mount.ts";

serve(parentChannel(), {
  host: nodeHost(),
  readShared: (bytes) => bytes as Uint8Array,
  machine: {
    openTree: (name, location) => new Directory(name, location),
    mount: (location, isWritable) => mountDirectory(location, { isWritable }),
    saveCaches: saveAll,
    equip(input, isCached) {
      const equipped = "bytes" in input ? { ...input, codec: NODE_ZIP_CODEC } : input;
      return isCached ? withCache(equipped) : equipped;
    },
  },
});
