// Objects, arrays and the values of fields.
import { isReferenceType } from "../../../formats/classfile/descriptors.ts";
import { arrayDataOffset } from "../../../heap/shape.ts";
import { type Address, NULL, type Ref } from "../../../heap/views.ts";
import type { RuntimeField } from "../../../runtime/classes/members.ts";
import type { Vm } from "../../../runtime/vm.ts";
import { OBJECT } from "../messages.ts";
import { ErrorCode, refuse } from "../protocol.ts";
import type { Exchange } from "../session.ts";
import type { Commands } from "./index.ts";
import { withOverdraft } from "./invoke.ts";

/** `holder` is NULL where only static fields are meant. */
function addressOf(vm: Vm, field: RuntimeField, holder: Ref): Address {
  if (field.isStatic) return field.offset;
  return holder !== NULL && vm.classOf(holder).isSubtypeOf(field.owner)
    ? holder + field.offset
    : refuse(ErrorCode.InvalidField);
}

function getFields({ vm, input, out }: Exchange, holder: Ref): void {
  out.list(
    input.list(() => input.field()),
    (field) => out.taggedValue(field.type, vm.values.readStored(field.type, addressOf(vm, field, holder))),
  );
}

function setFields({ vm, input }: Exchange, holder: Ref): void {
  const writes = input.list(() => {
    const field = input.field();
    return { field, address: addressOf(vm, field, holder), value: input.value(field.type) };
  });
  for (const { field, address, value } of writes) vm.objects.store(field.type, address, value);
  // Compiled code may have taken a final field for a constant.
  vm.jit?.invalidateAll("the debugger has set a field");
}

/** Reads an array, an index and a count. */
function readElements({ vm, input }: Exchange): { type: string; addresses: Address[] } {
  const [array, first, count] = [input.object("["), input.int(), input.int()];
  const { component, elementShift } = vm.classOf(array);
  const length = vm.objects.lengthOf(array);
  if (first < 0 || first > length) refuse(ErrorCode.InvalidIndex);
  if (count < -1 || first + count > length) refuse(ErrorCode.InvalidLength);
  const addressAt = (_: unknown, i: number): Address =>
    array + arrayDataOffset(elementShift) + ((first + i) << elementShift);
  return {
    type: component!.descriptor,
    addresses: Array.from({ length: count < 0 ? length - first : count }, addressAt),
  };
}

export const OBJECT_COMMANDS: Commands = {
  "2.6 GetValues"(exchange) {
    exchange.input.cls();
    getFields(exchange, NULL);
  },
  "3.2 SetValues"(exchange) {
    exchange.input.cls();
    setFields(exchange, NULL);
  },
  "4.1 NewInstance"({ session, vm, input, out }) {
    const [cls, length] = [input.cls(), input.int()];
    if (!cls.isArray || length < 0) refuse(ErrorCode.IllegalArgument);
    const array = withOverdraft(vm, () => vm.objects.tryAllocate(cls, length)) || refuse(ErrorCode.OutOfMemory);
    out.taggedValue(OBJECT, session.ids.objects.keepFresh(array));
  },

  "9.1 ReferenceType": ({ vm, input, out }) => out.taggedClass(vm.classOf(input.object())),
  "9.2 GetValues": (exchange) => getFields(exchange, exchange.input.object()),
  "9.3 SetValues": (exchange) => setFields(exchange, exchange.input.object()),
  "9.7 DisableCollection": ({ session, input }) => session.ids.objects.pin(input.id()),
  "9.8 EnableCollection": ({ session, input }) => session.ids.objects.unpin(input.id()),
  "9.9 IsCollected": ({ session, input, out }) => out.byte(session.ids.objects.find(input.id()) === NULL),

  "10.1 Value": ({ vm, input, out }) => out.string(vm.strings.read(input.object("s"))),

  "13.1 Length": ({ vm, input, out }) => out.int(vm.objects.lengthOf(input.object("["))),
  "13.2 GetValues"(exchange) {
    const { vm, out } = exchange;
    const { type, addresses } = readElements(exchange);
    const write = isReferenceType(type) ? "taggedValue" : "primitive";
    out.byte(type.charCodeAt(0)).list(addresses, (address) => out[write](type, vm.values.readStored(type, address)));
  },
  "13.3 SetValues"(exchange) {
    const { type, addresses } = readElements(exchange);
    const values = addresses.map(() => exchange.input.value(type));
    for (const [i, address] of addresses.entries()) exchange.vm.objects.store(type, address, values[i]);
  },
};
