// Copies a guest object into JavaScript's own arrays and objects.
import { LimitError } from "../../formats/errors.ts";
import { parseJson } from "../../formats/json.ts";
import { arrayDataOffset } from "../../heap/shape.ts";
import type { Bridge } from "./bridge.ts";
import { allFields, readField } from "./fields.ts";
import { JavaObject } from "./java-object.ts";
import { type JavaValue, type PlainValue, TYPED_ARRAYS } from "./values.ts";

const MAX_DEPTH = 200;
/** A shared object is copied for each way to it, so a small graph can stand for a vast tree. */
const MAX_OBJECTS = 1_000_000;

export function toPlain(bridge: Bridge, root: JavaValue): PlainValue {
  const ancestors: JavaObject[] = [];
  let count = 0;

  /** `read` runs in a scope, so that a large collection does not hold all its elements at once. */
  function copy(read: () => JavaValue): PlainValue {
    return bridge.objects.scope(() => {
      const value = read();
      if (!(value instanceof JavaObject)) return value;
      if (ancestors.some((ancestor) => ancestor.isSameObject(value))) return { $cycle: value.className };
      if (ancestors.push(value) > MAX_DEPTH || ++count > MAX_OBJECTS) {
        throw new LimitError(`The value is more than ${MAX_DEPTH} deep, or has more than ${MAX_OBJECTS} objects.`);
      }
      const plain = copyObject(value);
      ancestors.pop();
      return plain;
    });
  }

  function copyObject(object: JavaObject): PlainValue {
    const { cls } = object;
    if (cls.component) return copyArray(object, cls.component.descriptor);
    if (object.isInstanceOf("java.lang.Enum")) return object.get("name") as string;
    if (object.isInstanceOf("java.util.Collection")) return copy(() => object.call("toArray()"));
    if (object.isInstanceOf("java.util.Map")) return copyMap(object);
    if (cls.name === "java.math.BigInteger") return BigInt(object.toString());
    if (/^org\.json\.JSON(Object|Array)$/.test(cls.name)) return parseJson(object.toString()) as PlainValue;
    // The library's fields are not Android's, so they would mislead.
    if (cls.loader.isBoot || object.isInstanceOf("java.lang.CharSequence")) return object.toString();
    const fields = allFields(cls).filter((field) => !field.isStatic && !field.owner.loader.isBoot);
    const record = new Map<string, PlainValue>();
    for (const field of fields) {
      const name = bridge.names.field(field.def.id);
      const key = record.has(name) ? `${bridge.names.type(field.owner.descriptor)}.${name}` : name;
      record.set(
        key,
        copy(() => readField(bridge, object, field)),
      );
    }
    return Object.fromEntries(record);
  }

  function copyArray(array: JavaObject, kind: string): PlainValue {
    const { objects, views } = bridge.vm;
    const length = objects.lengthOf(array.ref);
    const typed = TYPED_ARRAYS[kind as keyof typeof TYPED_ARRAYS];
    if (!typed) return Array.from({ length }, (_, index) => copy(() => array.get(index)));
    const elements = new typed(views.u8.buffer, array.ref + arrayDataOffset(array.cls.elementShift), length).slice();
    return kind === "C" ? Array.from(elements as Uint16Array, (unit) => String.fromCharCode(unit)).join("") : elements;
  }

  /** An object if the keys can be its names, else a list of pairs. */
  function copyMap(map: JavaObject): PlainValue {
    const entries = (map.call("entrySet()") as JavaObject).call("iterator()") as JavaObject;
    const pairs: PlainValue[][] = [];
    while (entries.call("hasNext()")) {
      bridge.objects.scope(() => {
        const entry = entries.call("next()") as JavaObject;
        pairs.push([copy(() => entry.call("getKey()")), copy(() => entry.call("getValue()"))]);
      });
    }
    const names = new Set(pairs.flatMap(([key]) => (typeof key === "object" && key !== null ? [] : String(key))));
    return names.size === pairs.length ? Object.fromEntries(pairs) : pairs;
  }

  return copy(() => root);
}
