package java.lang.invoke;

import static java.lang.invoke.Arguments.occursAt;
import static java.lang.invoke.Arguments.spliceResult;
import static java.lang.invoke.Combinators.callOnPrefix;

import java.util.Arrays;
import java.util.Iterator;

/** The loop combinators. Each part of a loop takes a prefix of the loop's variables followed by its parameters. */
final class Loops {
    // The positions in a clause.
    private static final int INIT = 0;
    private static final int STEP = 1;
    private static final int TEST = 2;
    private static final int FINISH = 3;
    private static final int PARTS = 4;

    private Loops() {}

    static MethodHandle general(MethodHandle[][] given) {
        MethodHandle[][] clauses = new MethodHandle[given.length][];
        Class<?>[] variableTypes = new Class<?>[given.length];
        MethodType variables = MethodType.methodType(void.class);
        Class<?> result = null;
        boolean exits = false;
        for (int i = 0; i < given.length; i++) {
            check(given[i].length <= PARTS, "a clause has at most 4 parts");
            MethodHandle[] clause = clauses[i] = Arrays.copyOf(given[i], PARTS);
            MethodHandle source = clause[INIT] != null ? clause[INIT] : clause[STEP];
            variableTypes[i] = source == null ? void.class : source.type.returnType();
            if (variableTypes[i] != void.class) variables = variables.appendParameterTypes(variableTypes[i]);
            if (result == null && clause[FINISH] != null) result = clause[FINISH].type.returnType();
            checkReturns(clause[STEP], variableTypes[i]);
            checkReturns(clause[TEST], boolean.class);
            checkReturns(clause[FINISH], result);
            exits |= clause[TEST] != null;
        }
        check(exits, "no predicate found");

        int variableCount = variables.parameterCount();
        MethodType parameters = MethodType.methodType(void.class);
        MethodType state = variables;
        for (MethodHandle[] clause : clauses) {
            parameters = longer(parameters, clause[INIT]);
            for (int part = STEP; part < PARTS; part++) state = longer(state, clause[part]);
        }
        parameters = longer(parameters, state.dropParameterTypes(0, variableCount));
        MethodType type = parameters.changeReturnType(result == null ? void.class : result);
        return MethodHandle.of(type, args -> run(clauses, variableTypes, variableCount, type.returnType(), args));
    }

    private static Object run(MethodHandle[][] clauses, Class<?>[] variableTypes, int variableCount, Class<?> result,
            Object[] args) throws Throwable {
        Object[] state = Arguments.splice(args, 0, 0, new Object[variableCount]);
        for (int i = 0, slot = 0; i < clauses.length; i++) {
            Object value = callOrZero(clauses[i][INIT], variableTypes[i], args);
            if (variableTypes[i] != void.class) state[slot++] = value;
        }
        while (true) {
            for (int i = 0, slot = 0; i < clauses.length; i++) {
                MethodHandle[] clause = clauses[i];
                if (clause[STEP] != null) {
                    Object value = callOnPrefix(clause[STEP], state);
                    if (variableTypes[i] != void.class) state[slot] = value;
                }
                if (variableTypes[i] != void.class) slot++;
                if (clause[TEST] != null && !(boolean) callOnPrefix(clause[TEST], state)) {
                    return callOrZero(clause[FINISH], result, state);
                }
            }
        }
    }

    static MethodHandle conditional(MethodHandle init, MethodHandle test, MethodHandle body, boolean testsFirst) {
        MethodType type = externalType(body, 0);
        Class<?> result = type.returnType();
        checkPart(init, result, type);
        check(test.type.returnType() == boolean.class && occursAt(body.type, 0, test.type),
                "the predicate does not fit the body");
        return MethodHandle.of(type, args -> {
            Object value = callOrZero(init, result, args);
            if (!testsFirst) value = body.call(spliceResult(args, 0, 0, result, value));
            while (true) {
                Object[] state = spliceResult(args, 0, 0, result, value);
                if (!(boolean) callOnPrefix(test, state)) return value;
                value = body.call(state);
            }
        });
    }

    static MethodHandle counted(MethodHandle start, MethodHandle end, MethodHandle init, MethodHandle body) {
        MethodType fromBody = externalType(body, 1);
        Class<?> result = fromBody.returnType();
        check(elementType(body) == int.class, "the body does not take an int counter");
        MethodType type = fromBody.parameterCount() > 0 ? fromBody : end.type.changeReturnType(result);
        checkPart(start, int.class, type);
        checkPart(end, int.class, type);
        checkPart(init, result, type);
        return MethodHandle.of(type, args -> {
            int limit = (int) callOnPrefix(end, args);
            Object value = callOrZero(init, result, args);
            for (int i = (int) callOnPrefix(start, args); i < limit; i++) value = step(body, value, i, args);
            return value;
        });
    }

    static MethodHandle iterated(MethodHandle iterator, MethodHandle init, MethodHandle body) {
        MethodType fromBody = externalType(body, 1);
        Class<?> result = fromBody.returnType();
        MethodType type = fromBody.parameterCount() > 0 ? fromBody
                : iterator == null ? MethodType.methodType(result, Iterable.class)
                : iterator.type.changeReturnType(result);
        check(iterator == null
                ? Iterable.class.isAssignableFrom(type.parameterType(0))
                : Iterator.class.isAssignableFrom(iterator.type.returnType()) && occursAt(type, 0, iterator.type),
                "there is nothing to iterate over");
        checkPart(init, result, type);
        Class<?> element = elementType(body);
        return MethodHandle.of(type, args -> {
            Iterator<?> source = iterator == null
                    ? ((Iterable<?>) args[0]).iterator() : (Iterator<?>) callOnPrefix(iterator, args);
            Object value = callOrZero(init, result, args);
            while (source.hasNext()) {
                value = step(body, value, Conversions.convert(source.next(), Object.class, element, false), args);
            }
            return value;
        });
    }

    private static Object step(MethodHandle body, Object value, Object element, Object[] args) throws Throwable {
        Object[] leading = body.type.returnType() == void.class
                ? new Object[] {element} : new Object[] {value, element};
        return callOnPrefix(body, Arguments.splice(args, 0, 0, leading));
    }

    /** The body's type without its own variable and the {@code elementCount} parameters that the loop supplies. */
    private static MethodType externalType(MethodHandle body, int elementCount) {
        Class<?> result = body.type.returnType();
        int leading = (result == void.class ? 0 : 1) + elementCount;
        check(body.type.parameterCount() >= leading && (result == void.class || body.type.parameterType(0) == result),
                "the body must take its own result first");
        return body.type.dropParameterTypes(0, leading);
    }

    private static Class<?> elementType(MethodHandle body) {
        return body.type.parameterType(body.type.returnType() == void.class ? 0 : 1);
    }

    private static Object callOrZero(MethodHandle part, Class<?> type, Object[] args) throws Throwable {
        return part == null ? Conversions.zeroOf(type) : callOnPrefix(part, args);
    }

    private static MethodType longer(MethodType known, MethodHandle part) {
        return part == null ? known : longer(known, part.type);
    }

    private static MethodType longer(MethodType a, MethodType b) {
        check(occursAt(a, 0, b) || occursAt(b, 0, a), "parameter lists differ");
        return b.parameterCount() > a.parameterCount() ? b : a;
    }

    private static void checkPart(MethodHandle part, Class<?> result, MethodType loop) {
        checkReturns(part, result);
        check(part == null || occursAt(loop, 0, part.type), "parameter lists differ");
    }

    private static void checkReturns(MethodHandle part, Class<?> result) {
        check(part == null || part.type.returnType() == result, "return types differ");
    }

    private static void check(boolean condition, String problem) {
        if (!condition) throw new IllegalArgumentException("bad loop: " + problem);
    }
}
