import assert from "node:assert/strict";
import { test } from "node:test";
import { Global } from "../../src/runtime/layout.ts";
import { jarOfSources, vmOf } from "../embed/guest.ts";

test("an exception that a native has thrown survives a collection before the native returns", async () => {
  const jar = await jarOfSources({ Empty: "public class Empty {}" });
  const { exceptions, heap, linker, objects, strings, views } = (await vmOf([jar])).bridge.vm;
  const error = objects.newInstance(linker.bootClass("Ljava/lang/Error;"));
  heap.storeRef(objects.fieldOf(error, "detailMessage"), strings.literal("in flight"));
  exceptions.throwObject(error);

  heap.collect("explicit", "young");

  assert.notEqual(views.loadRef(Global.Exception), error, "the collection moved it");
  assert.equal(exceptions.describe(views.loadRef(Global.Exception)), "java.lang.Error: in flight");
});
