import { ValueType } from "../../wasm/code.ts";
import type { Graph, Node } from "../ir/graph.ts";

const isFloat = (type: ValueType | undefined): boolean => type === ValueType.F32 || type === ValueType.F64;

/**
 * Dex does not say whether a phi or an array element is a float, so this goes by their neighbours. A wrong guess
 * costs only speed, since the back end reinterprets bits wherever types differ.
 */
export function inferFloats(graph: Graph): void {
  let hasChanged = true;
  const makeFloat = (node: Node): void => {
    if (!node.operator.isUntyped || isFloat(node.type) || node.facts) return;
    node.type = node.isWide ? ValueType.F64 : ValueType.F32;
    hasChanged = true;
  };
  for (const { nodes } of graph.blocks) {
    for (const { inputs, operator } of nodes) {
      for (let i = 0; i < inputs.length; i++) if (isFloat(operator.operands[i])) makeFloat(inputs[i]);
    }
  }
  while (hasChanged) {
    hasChanged = false;
    for (const { phis } of graph.blocks) {
      for (const phi of phis) {
        if (isFloat(phi.type) || phi.inputs.some(({ type }) => isFloat(type))) {
          for (const node of [phi, ...phi.inputs]) makeFloat(node);
        }
      }
    }
  }
}
