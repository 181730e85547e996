// Translates one dex instruction to nodes.
import type { Instruction } from "../../formats/dex/instructions.ts";
import { type ArithmeticOperation, isArithmetic } from "../../runtime/emit/arithmetic.ts";
import { valueTypeOfKind } from "../../runtime/emit/context.ts";
import { Fault } from "../../runtime/faults.ts";
import { returning } from "../ir/control-operators.ts";
import { ENTER_MONITOR, EXIT_MONITOR } from "../ir/object-operators.ts";
import type { Operator } from "../ir/operator.ts";
import { LONG_RELATIONS } from "../ir/value-operators.ts";
import { holds, not } from "./assembler.ts";
import { translateIf, translateSwitch } from "./branches.ts";
import { translateInvoke } from "./calls.ts";
import { check, throwException } from "./exceptions.ts";
import {
  checkNonNull,
  translateCheckCast,
  translateElement,
  translateField,
  translateFillArrayData,
  translateFilledNewArray,
  translateInstanceOf,
  translateNewArray,
  translateNewInstance,
  typeNamedBy,
} from "./objects.ts";
import type { Scope } from "./scope.ts";

export function translate(scope: Scope, instruction: Instruction): void {
  const { asm, compilation } = scope;
  const { operation, spec, a, b } = instruction;
  if (isArithmetic(operation)) return translateArithmetic(scope, operation, instruction);
  if (spec.flow === "branch") return translateIf(scope, instruction);
  if (spec.flow === "return") return translateReturn(scope, instruction);
  if (spec.pool === "field") return translateField(scope, instruction);
  if (spec.pool === "method" || spec.pool === "call-site") return translateInvoke(scope, instruction);
  switch (operation) {
    case "nop":
      return;
    case "move":
    case "move-wide":
    case "move-object":
      return scope.set(a, scope.values[b]);
    case "move-result":
    case "move-result-wide":
    case "move-result-object":
    case "move-exception":
      return scope.set(a, scope.result);
    case "const":
      return scope.set(a, asm.int(instruction.literal));
    case "const-wide":
      return scope.set(a, asm.graph.constant(instruction.literal, instruction.literalHigh));
    case "const-string":
      return scope.set(
        a,
        asm.rooted(compilation.vm.strings.literalSlot(scope.method.owner.def!.dex.string(instruction.index))),
      );
    case "const-class": {
      const cls = typeNamedBy(scope);
      return cls && scope.set(a, asm.immortal(cls.mirror));
    }
    case "const-method-handle":
    case "const-method-type":
      if (!compilation.profile.isLinked(scope.position)) return scope.deoptimize();
      compilation.premises.areComplete = false;
      return scope.set(a, asm.rooted(compilation.profile.dataOf(scope.position)));
    case "monitor-enter":
      return translateMonitor(scope, ENTER_MONITOR);
    case "monitor-exit":
      return translateMonitor(scope, EXIT_MONITOR);
    case "check-cast":
      return translateCheckCast(scope, instruction);
    case "instance-of":
      return translateInstanceOf(scope, instruction);
    case "array-length":
      if (checkNonNull(scope, scope.get(b))) scope.set(a, asm.lengthOf(scope.get(b)));
      return;
    case "new-instance":
      return translateNewInstance(scope, instruction);
    case "new-array":
      return translateNewArray(scope, instruction);
    case "filled-new-array":
      return translateFilledNewArray(scope, instruction);
    case "fill-array-data":
      return translateFillArrayData(scope, instruction);
    case "throw":
      if (checkNonNull(scope, scope.get(a))) throwException(scope, scope.get(a));
      return;
    case "goto":
      return scope.flowTo(instruction.target);
    case "switch":
      return translateSwitch(scope, instruction);
    default:
      return translateElement(scope, instruction);
  }
}

function translateArithmetic(
  scope: Scope,
  operation: ArithmeticOperation,
  { spec, a, b, c, literal }: Instruction,
): void {
  const { asm } = scope;
  const left = scope.get(b);
  const hasLiteral = spec.format === "22b" || spec.format === "22s";
  if (c < 0 && !hasLiteral) return scope.set(a, asm.arithmetic(operation, left));
  const right = hasLiteral ? asm.int(literal) : scope.get(c);
  if (spec.throws && !(right.isConstant && (right.low | right.high) !== 0)) {
    const isNonZero = right.isWide
      ? not(holds(asm.compute(LONG_RELATIONS.equal, right, asm.graph.constant(0, 0))))
      : holds(right);
    if (!check(scope, isNonZero, Fault.DivideByZero)) return;
  }
  scope.set(
    a,
    operation === "rsub-int" ? asm.arithmetic("sub-int", right, left) : asm.arithmetic(operation, left, right),
  );
}

function translateReturn(scope: Scope, { a }: Instruction): void {
  const { asm } = scope;
  const values = a < 0 ? [] : [scope.get(a)];
  if (!scope.caller) return void asm.end(returning(valueTypeOfKind(scope.method.proto.shorty[0])), values);
  scope.returns.push({ block: asm.block!, values });
  asm.block = undefined;
}

function translateMonitor(scope: Scope, operator: Operator): void {
  const object = scope.get(scope.instruction.a);
  if (checkNonNull(scope, object)) scope.asm.add(operator, [object], scope.state());
}
