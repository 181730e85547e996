package java.lang.invoke;

import static java.lang.invoke.Arguments.checkMatch;
import static java.lang.invoke.Arguments.checkRange;
import static java.lang.invoke.Arguments.occursAt;
import static java.lang.invoke.Arguments.slice;
import static java.lang.invoke.Arguments.splice;
import static java.lang.invoke.Arguments.spliceResult;

/**
 * Handles made of handles. Calls between them are unchecked, so each first proves that the types fit. Arrays are kept.
 */
final class Combinators {
    private Combinators() {}

    static MethodHandle permute(MethodHandle target, MethodType type, int[] reorder) {
        boolean fits = type.returnType() == target.type.returnType() && reorder.length == target.type.parameterCount();
        for (int i = 0; fits && i < reorder.length; i++) {
            checkRange(type, reorder[i], 1);
            fits = type.parameterType(reorder[i]) == target.type.parameterType(i);
        }
        if (!fits) throw new IllegalArgumentException("cannot reorder " + type + " into " + target.type);
        return MethodHandle.of(type, args -> {
            Object[] reordered = new Object[reorder.length];
            for (int i = 0; i < reorder.length; i++) reordered[i] = args[reorder[i]];
            return target.call(reordered);
        });
    }

    static MethodHandle insert(MethodHandle target, int position, Object[] values) {
        checkRange(target.type, position, values.length);
        for (int i = 0; i < values.length; i++) {
            values[i] = Conversions.convert(values[i], Object.class, target.type.parameterType(position + i), false);
        }
        return MethodHandle.of(target.type.dropParameterTypes(position, position + values.length),
                args -> target.call(splice(args, position, position, values)));
    }

    static MethodHandle filter(MethodHandle target, int position, MethodHandle[] filters) {
        if (position < 0) throw new ArrayIndexOutOfBoundsException(position);
        checkRange(target.type, position, filters.length);
        MethodType type = target.type;
        for (int i = 0; i < filters.length; i++) {
            MethodHandle filter = filters[i];
            if (filter == null) continue;
            checkMatch(filter.type.parameterCount() == 1
                    && filter.type.returnType() == type.parameterType(position + i),
                    "target and filter", target, filter);
            type = type.changeParameterType(position + i, filter.type.parameterType(0));
        }
        return MethodHandle.of(type, args -> {
            for (int i = 0; i < filters.length; i++) {
                if (filters[i] != null) args[position + i] = filters[i].call(new Object[] {args[position + i]});
            }
            return target.call(args);
        });
    }

    static MethodHandle collect(MethodHandle target, int position, MethodHandle filter) {
        MethodType type =
                withoutResultOf(filter, target, position).insertParameterTypes(position, filter.type.parameterArray());
        Class<?> result = filter.type.returnType();
        int end = position + filter.type.parameterCount();
        return MethodHandle.of(type, args -> {
            Object value = filter.call(slice(args, position, end));
            return target.call(spliceResult(args, position, end, result, value));
        });
    }

    static MethodHandle fold(MethodHandle target, int position, MethodHandle combiner) {
        MethodType type = withoutResultOf(combiner, target, position);
        checkMatch(occursAt(type, position, combiner.type), "target and combiner", target, combiner);
        Class<?> result = combiner.type.returnType();
        int end = position + combiner.type.parameterCount();
        return MethodHandle.of(type, args -> {
            Object value = combiner.call(slice(args, position, end));
            return target.call(spliceResult(args, position, position, result, value));
        });
    }

    /** The consumer's type, less the parameter at {@code position} that takes the producer's result, if it has one. */
    private static MethodType withoutResultOf(MethodHandle producer, MethodHandle consumer, int position) {
        Class<?> result = producer.type.returnType();
        checkRange(consumer.type, position, result == void.class ? 0 : 1);
        if (result == void.class) return consumer.type;
        checkMatch(consumer.type.parameterType(position) == result, "target and filter", consumer, producer);
        return consumer.type.dropParameterTypes(position, position + 1);
    }

    /** Calls a handle that takes only the first few of {@code args}, and leaves them as they are. */
    static Object callOnPrefix(MethodHandle handle, Object[] args) throws Throwable {
        return handle.call(slice(args, 0, handle.type.parameterCount()));
    }

    static MethodHandle guard(MethodHandle test, MethodHandle target, MethodHandle fallback) {
        checkMatch(target.type == fallback.type, "target and fallback", target, fallback);
        checkMatch(test.type.returnType() == boolean.class && occursAt(target.type, 0, test.type),
                "target and test", target, test);
        return MethodHandle.of(target.type,
                args -> ((boolean) callOnPrefix(test, args) ? target : fallback).call(args));
    }

    static MethodHandle tryCatch(MethodHandle target, Class<?> caught, MethodHandle handler) {
        MethodType type = handler.type;
        checkMatch(type.parameterCount() > 0 && type.parameterType(0).isAssignableFrom(caught)
                && type.returnType() == target.type.returnType()
                && occursAt(target.type, 0, type.dropParameterTypes(0, 1)),
                "target and handler", target, handler);
        return MethodHandle.of(target.type, args -> {
            try {
                return callOnPrefix(target, args);
            } catch (Throwable thrown) {
                if (!caught.isInstance(thrown)) throw thrown;
                return callOnPrefix(handler, splice(args, 0, 0, new Object[] {thrown}));
            }
        });
    }

    static MethodHandle tryFinally(MethodHandle target, MethodHandle cleanup) {
        Class<?> result = target.type.returnType();
        MethodType type = cleanup.type;
        int leading = result == void.class ? 1 : 2;
        checkMatch(type.returnType() == result && type.parameterCount() >= leading
                && Throwable.class.isAssignableFrom(type.parameterType(0))
                && (leading == 1 || type.parameterType(1) == result)
                && occursAt(target.type, 0, type.dropParameterTypes(0, leading)),
                "target and cleanup", target, cleanup);
        return MethodHandle.of(target.type, args -> {
            Object value = Conversions.zeroOf(result);
            Throwable failure = null;
            try {
                value = callOnPrefix(target, args);
            } catch (Throwable thrown) {
                failure = thrown;
            }
            Object[] outcome = slice(new Object[] {type.parameterType(0).cast(failure), value}, 0, leading);
            value = callOnPrefix(cleanup, splice(args, 0, 0, outcome));
            if (failure != null) throw failure;
            return value;
        });
    }

    static MethodHandle tableSwitch(MethodHandle fallback, MethodHandle[] cases) {
        MethodType type = fallback.type;
        if (cases.length == 0 || type.parameterCount() == 0 || type.parameterType(0) != int.class) {
            throw new IllegalArgumentException("a switch needs a case and a leading int parameter: " + type);
        }
        for (MethodHandle action : cases) checkMatch(action.type == type, "case and default", action, fallback);
        return MethodHandle.of(type, args -> {
            int index = (int) args[0];
            return (index >= 0 && index < cases.length ? cases[index] : fallback).call(args);
        });
    }
}
