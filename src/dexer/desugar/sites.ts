// Replaces the `invokedynamic` sites that Java compilers emit by ordinary code.

import { CodeBuilder, newClass, newMethod } from "../../formats/classfile/code-builder.ts";
import { protoOf } from "../../formats/classfile/descriptors.ts";
import type { ClassFile, DynamicSite } from "../../formats/classfile/model.ts";
import { Access } from "../../formats/dex/access-flags.ts";
import { expandConcat } from "./concat.ts";
import { emitLambdaCreation, lambdaClass, parseLambda } from "./lambdas.ts";
import { expandRecordMethod } from "./records.ts";
import { expandSwitch } from "./switches.ts";

export interface SiteContext {
  /** The internal name of the class whose code holds the site. */
  hostName: string;
  /** The internal name for a generated class, in the host's package. */
  className: string;
}

/**
 * Emits code that replaces the site's arguments, on the stack, by its result, and passes a class that the code needs
 * to `define`. Emits nothing and returns false if the bootstrap method is unknown or its arguments make no sense.
 */
export function expandSite(
  code: CodeBuilder,
  site: DynamicSite,
  { hostName, className }: SiteContext,
  define: (cls: ClassFile) => void,
): boolean {
  const { owner, name } = site.bootstrap.member;
  switch (`${owner}.${name}`) {
    case "java/lang/invoke/LambdaMetafactory.metafactory":
    case "java/lang/invoke/LambdaMetafactory.altMetafactory": {
      const lambda = parseLambda(site);
      if (lambda === undefined) return false;
      define(lambdaClass(lambda, className, hostName));
      emitLambdaCreation(code, lambda, className);
      return true;
    }
    case "java/lang/invoke/StringConcatFactory.makeConcat":
    case "java/lang/invoke/StringConcatFactory.makeConcatWithConstants":
      return expandConcat(code, site);
    case "java/lang/runtime/ObjectMethods.bootstrap":
      return expandRecordMethod(code, site);
    case "java/lang/runtime/SwitchBootstraps.typeSwitch":
    case "java/lang/runtime/SwitchBootstraps.enumSwitch":
      return expandSwitch(code, site);
    default:
      return false;
  }
}

export const SITE_METHOD = "call";

/**
 * One class whose static `SITE_METHOD` has the site's descriptor and does what the site would. It needs access to the
 * host's private members. Undefined if the site cannot be desugared.
 */
export function desugarSite(site: DynamicSite, context: SiteContext): ClassFile | undefined {
  const { parameters, returnType } = protoOf(site.descriptor);
  const code = new CodeBuilder().loadAll(parameters, 0);
  let cls = newClass(Access.Final | Access.Synthetic, context.className);
  const isKnown = expandSite(code, site, context, (defined) => {
    cls = defined;
  });
  if (!isKnown) return undefined;
  const accessFlags = Access.Public | Access.Static | Access.Synthetic;
  cls.methods.push(newMethod(accessFlags, SITE_METHOD, site.descriptor, code.return(returnType)));
  return cls;
}
