import type { EncodedValue, FieldId, MethodHandleItem, MethodId, Proto } from "../dex/records.ts";
import type { OutputCode, PoolReference } from "./model.ts";

/** Instructions hold 16-bit indices. Keeping strings within that too means that no constant needs the jumbo form. */
export const MAX_POOL_ENTRIES = 0xffff;

interface Entry<T> {
  readonly key: unknown;
  readonly value: T;
  /** The position at which it was added, which sorting leaves alone. */
  readonly serial: number;
  index: number;
  /** What orders the entry, most significant first. */
  readonly parts: readonly Entry<unknown>[];
}

const NO_PARTS: readonly Entry<unknown>[] = [];

function compareParts(left: Entry<unknown>, right: Entry<unknown>): number {
  const shared = Math.min(left.parts.length, right.parts.length);
  for (let part = 0; part < shared; part++) {
    const difference = left.parts[part].index - right.parts[part].index;
    if (difference !== 0) return difference;
  }
  return left.parts.length - right.parts.length;
}

class Table<T> {
  readonly entries: Entry<T>[] = [];
  private readonly byKey = new Map<unknown, Entry<T>>();

  find(key: unknown): Entry<T> | undefined {
    return this.byKey.get(key);
  }

  add(key: unknown, value: T, parts = NO_PARTS): Entry<T> {
    const entry = { key, value, serial: this.entries.length, index: this.entries.length, parts };
    this.entries.push(entry);
    this.byKey.set(key, entry);
    return entry;
  }

  truncate(length: number): void {
    for (const entry of this.entries.splice(length)) this.byKey.delete(entry.key);
  }

  sort(compare: (left: Entry<T>, right: Entry<T>) => number = compareParts): void {
    this.entries.sort(compare).forEach((entry, index) => {
      entry.index = index;
    });
  }
}

const KEY_RADIX = 2 ** 17;

/** The identifier tables of one file. Asking for an entry adds it; its index is final only after `sort`. */
export class Pools {
  readonly strings = new Table<string>();
  readonly types = new Table<string>();
  readonly protos = new Table<Proto>();
  readonly fields = new Table<FieldId>();
  readonly methods = new Table<MethodId>();
  readonly methodHandles = new Table<MethodHandleItem>();
  readonly callSites = new Table<readonly EncodedValue[]>();
  private readonly codeEntries = new Map<OutputCode, Entry<unknown>[]>();
  private readonly tables = [
    this.strings,
    this.types,
    this.protos,
    this.fields,
    this.methods,
    this.methodHandles,
    this.callSites,
  ];

  string(value: string): Entry<string> {
    return this.strings.find(value) ?? this.strings.add(value, value);
  }

  type(descriptor: string): Entry<string> {
    return this.types.find(descriptor) ?? this.types.add(descriptor, descriptor, [this.string(descriptor)]);
  }

  proto(proto: Proto): Entry<Proto> {
    const known = this.protos.find(proto.descriptor);
    if (known !== undefined) return known;
    this.string(proto.shorty);
    const parts = [proto.returnType, ...proto.parameters].map((type) => this.type(type));
    return this.protos.add(proto.descriptor, proto, parts);
  }

  field(id: FieldId): Entry<FieldId> {
    return this.member(this.fields, id, this.type(id.type));
  }

  method(id: MethodId): Entry<MethodId> {
    return this.member(this.methods, id, this.proto(id.proto));
  }

  private member<T extends FieldId | MethodId>(table: Table<T>, id: T, type: Entry<unknown>): Entry<T> {
    const owner = this.type(id.owner);
    const name = this.string(id.name);
    const key = (owner.serial * KEY_RADIX + name.serial) * KEY_RADIX + type.serial;
    return table.find(key) ?? table.add(key, id, [owner, name, type]);
  }

  methodHandle(item: MethodHandleItem): Entry<MethodHandleItem> {
    const member = "field" in item ? this.field(item.field) : this.method(item.method);
    const key = `${item.kind} ${member.serial}`;
    return this.methodHandles.find(key) ?? this.methodHandles.add(key, item, [member]);
  }

  /** The entries of the code's references. Each is looked up once, though the code is written twice. */
  entriesOf(code: OutputCode): readonly { index: number }[] {
    const entries = this.codeEntries.get(code) ?? code.references.map((reference) => this.entryOf(reference));
    this.codeEntries.set(code, entries);
    return entries;
  }

  private entryOf(reference: PoolReference): Entry<unknown> {
    switch (reference.pool) {
      case "string":
        return this.string(reference.value);
      case "type":
        return this.type(reference.value);
      case "field":
        return this.field(reference.value);
      case "method":
        return this.method(reference.value);
      case "proto":
        return this.proto(reference.value);
      case "method-handle":
        return this.methodHandle(reference.value);
      case "call-site":
        // Keyed by identity: equal call sites are still linked one by one.
        return this.callSites.find(reference.value) ?? this.callSites.add(reference.value, reference.value);
    }
  }

  get fit(): boolean {
    return this.tables.every((table) => table.entries.length <= MAX_POOL_ENTRIES);
  }

  forgetCode(): void {
    this.codeEntries.clear();
  }

  /** Keeps the entries that `addEntries` adds only if they all fit. */
  tryAdding(addEntries: () => void): boolean {
    const sizes = this.tables.map((table) => table.entries.length);
    addEntries();
    if (this.fit) return true;
    for (const [index, table] of this.tables.entries()) table.truncate(sizes[index]);
    this.forgetCode();
    return false;
  }

  /** Each table's order depends on those before it. */
  sort(): void {
    this.strings.sort((left, right) => (left.value < right.value ? -1 : 1));
    for (const table of [this.types, this.protos, this.fields, this.methods]) table.sort();
  }
}
