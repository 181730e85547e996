import { JSONRPCErrorException } from "json-rpc-2.0";

/** JSON-RPC's own, then Dart's. */
export const enum RpcError {
  InvalidRequest = -32600,
  InvalidParams = -32602,
  Internal = -32603,
  FeatureDisabled = 100,
  AlreadySubscribed = 103,
  NotSubscribed = 104,
}

export function refuse(code: RpcError, message: string): never {
  throw new JSONRPCErrorException(message, code);
}

/** A request's named parameters. Each getter refuses a value of the wrong kind, and says what it wants. */
export class Parameters {
  private readonly values: Readonly<Record<string, unknown>>;

  constructor(values: unknown) {
    if (typeof (values ?? {}) !== "object" || (Array.isArray(values) && values.length > 0)) {
      refuse(RpcError.InvalidParams, "Give the parameters by name, in an object.");
    }
    this.values = { ...(values as object) };
  }

  text(name: string, fallback?: string): string {
    return this.take(name, fallback, "a string", (value) => typeof value === "string");
  }

  flag(name: string): boolean {
    return this.take(name, false, "true or false", (value) => typeof value === "boolean");
  }

  count(name: string, fallback: number, most: number): number {
    const isValid = (value: number): boolean => Number.isInteger(value) && value >= 0 && value <= most;
    return this.take(name, fallback, `a whole number from 0 to ${most}`, isValid);
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[], fallback?: Choice): Choice {
    return this.take(name, fallback, `one of ${choices.join(", ")}`, (value) => choices.includes(value));
  }

  private take<Value>(
    name: string,
    fallback: Value | undefined,
    wanted: string,
    isValid: (value: Value) => boolean,
  ): Value {
    const value = (this.values[name] ?? fallback) as Value;
    return isValid(value) ? value : refuse(RpcError.InvalidParams, `The parameter '${name}' must be ${wanted}.`);
  }
}
