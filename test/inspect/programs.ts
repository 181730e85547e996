import assert from "node:assert/strict";
import { type Outcome, runProcess } from "../../scripts/support/process.ts";
import { CLI } from "../../scripts/support/product.ts";
import type { DumpInspection } from "../../src/api/memory/inspect.ts";
import { compileJava } from "../support/vms.ts";

/** Holds 100 photos of 1,000 bytes. With "oom" it then fills the heap from a local variable; with "wait" it sleeps. */
const ALBUM = `
import java.lang.ref.WeakReference;
import java.util.*;

public class Album {
    static class Item { long id = 0x0102030405060708L; }

    static class Photo extends Item {
        final byte[] pixels = new byte[1000];
        final String title;
        boolean isShared = true;
        char mark = 'é';
        double ratio = 1.5;

        Photo(String title) { this.title = title; }
    }

    static final List<Photo> PHOTOS = new ArrayList<>();
    static WeakReference<Object> weak;

    static void hoard() {
        List<long[]> hoard = new ArrayList<>();
        while (true) hoard.add(new long[1000]);
    }

    public static void main(String[] args) throws Exception {
        String[] titles = {"plain ", "café ", "фото "};
        for (int i = 0; i < 100; i++) PHOTOS.add(new Photo(titles[i % 3].concat(Integer.toString(i))));
        weak = new WeakReference<>(PHOTOS.get(0));
        System.out.println("ready");
        if (List.of(args).contains("oom")) hoard();
        if (List.of(args).contains("wait")) Thread.sleep(120_000);
    }
}`;

export const compileAlbum = (): Promise<string> =>
  compileJava(new Map([["Album.java", ALBUM]]), ["-encoding", "UTF-8"]);

export const dexheap = (...args: string[]): Promise<Outcome> => runProcess(process.execPath, [CLI, ...args]);

export async function succeeded(outcome: Promise<Outcome>): Promise<string> {
  const { exit, stdout, stderr } = await outcome;
  assert.equal(exit, 0, stderr);
  return stdout;
}

export async function inspectFile(...args: string[]): Promise<DumpInspection> {
  return JSON.parse(await succeeded(dexheap("inspect", ...args, "--json")));
}
