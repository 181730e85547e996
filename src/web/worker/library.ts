import type { FileTree } from "../../formats/apk/file-tree.ts";
import { InputError } from "../../formats/errors.ts";

/**
 * The class library, each of whose files is fetched when it is first read: most programs need few of them.
 * The VM asks in the middle of linking and cannot wait for a promise, so the request blocks, which a worker may do.
 */
export function lazyLibrary(directory: URL, paths: readonly string[]): FileTree {
  const files = new Map<string, Uint8Array>();
  return {
    name: directory.href,
    names: () => [...paths],
    has: (path) => paths.includes(path),
    read(path) {
      if (paths.includes(path) && !files.has(path)) files.set(path, fetchNow(new URL(path, directory)));
      return files.get(path);
    },
  };
}

function fetchNow(url: URL): Uint8Array {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    throw cannotFetch(url, "the server does not answer");
  }
  if (request.status !== 200) throw cannotFetch(url, `status ${request.status}`);
  return new Uint8Array(request.response);
}

const cannotFetch = (url: URL, cause: string): InputError =>
  new InputError("library-missing", {
    problem: `Cannot fetch ${url}, a part of the class library: ${cause}.`,
    remedy: "Check that the server is running and has all of dexheap's dist directory, then try again.",
  });
