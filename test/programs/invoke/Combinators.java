import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Conversions between every pair of types, the combinators, and what each refuses. */
public class Combinators {
    interface Action {
        Object run() throws Throwable;
    }

    static String outcome(Action action) {
        try {
            Object result = action.run();
            return result instanceof Character unit ? "#" + (int) unit : String.valueOf(result);
        } catch (Throwable thrown) {
            return thrown.getClass().getSimpleName();
        }
    }

    static void show(String label, Action action) {
        System.out.println(label + ": " + outcome(action));
    }

    static void call(String label, MethodHandle handle, Object... args) {
        show(label + " " + handle.type(), () -> handle.invokeWithArguments(args));
    }

    static MethodHandle own(String name) throws IllegalAccessException {
        Method method = Arrays.stream(Combinators.class.getDeclaredMethods()).filter(
                each -> each.getName().equals(name)).findAny().get();
        return lookup().unreflect(method);
    }

    static String join(String a, int b, long c) { return a + "," + b + "," + c; }
    static int subtract(int a, int b) { return a - b; }
    static int divide(int a, int b) { return a / b; }
    static int length(String text) { return text.length(); }
    static void trace(String text) { System.out.println("  trace " + text); }
    static boolean small(int value) { return value < 100; }
    static int twice(int value) { return value * 2; }
    static int increment(int value) { return value + 1; }
    static boolean below(int i, long product, int limit) { return i < limit; }
    static long multiply(int i, long product) { return product * i; }
    static long product(int i, long product) { return product; }
    static String append(String text, int i, String separator) { return text + i + separator; }
    static int addLength(int sum, String text) { return sum + text.length(); }
    static int recover(RuntimeException thrown, int a) { return -a; }
    static int cleanUp(Throwable thrown, int result, int a) { trace("failed: " + (thrown != null)); return result + a; }
    static String sum(String label, int... values) { return label + Arrays.stream(values).sum(); }

    static void conversions() {
        Class<?>[] types =
                {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class,
            Character.class, Integer.class, Long.class, Number.class, Comparable.class, Object.class, String.class};
        Object[] values = {true, (byte) -3, 'A', (short) 300, 70001, -5L << 33, 2.5f, -1e19, 'B', 8, null, (short) 9,
                1.5f, 'C', "s"};
        for (int from = 0; from < types.length; from++) {
            MethodHandle source = constant(types[from], values[from]);
            StringBuilder implicit = new StringBuilder(), explicit = new StringBuilder();
            for (Class<?> to : types) {
                implicit.append(' ').append(
                        outcome(() -> source.asType(methodType(to)).invoke()).replaceAll("[a-z]*Exception", ""));
                explicit.append(' ').append(outcome(() -> explicitCastArguments(source,
                        methodType(to)).invoke()).replaceAll("[a-z]*Exception", ""));
            }
            System.out.println(types[from].getSimpleName() + implicit + "\n " + explicit);
        }
    }

    static void arguments() throws Throwable {
        MethodHandle join = own("join"), subtract = own("subtract"), length = own("length"), trace = own("trace"),
                sum = own("sum");
        call("insert", insertArguments(join, 1, 'a', 2), "x");
        call("insert null", insertArguments(join, 0, (Object) null), 1, 2);
        call("drop", dropArguments(subtract, 1, String.class, long.class), 5, "s", 0, 3);
        call("match", dropArgumentsToMatch(join, 1, List.of(char.class, int.class, long.class, Object.class), 1), "m",
                'c', 1, 2, null);
        call("permute", permuteArguments(subtract, methodType(int.class, String.class, int.class, int.class), 2, 1), "",
                1, 10);
        call("filter", filterArguments(subtract, 0, length, null), "four", 1);
        call("result", filterReturnValue(join, length), "abc", 10, 100);
        call("void result", filterReturnValue(trace, constant(int.class, 3)), "r");
        call("collect", collectArguments(join, 1, subtract), "c", 9, 4, 1);
        call("collect void", collectArguments(subtract, 1, trace), 3, "between", 1);
        call("fold", foldArguments(subtract, own("twice")), 21);
        call("fold void", foldArguments(join, 0, trace), "f", 1, 2);
        call("spread", subtract.asSpreader(int[].class, 2), new int[] {8, 3});
        call("spread boxes", join.asSpreader(1, Object[].class, 2), "s", new Object[] {(byte) 1, 2});
        call("spread short", subtract.asSpreader(int[].class, 2), new int[1]);
        call("collector", sum.asCollector(int[].class, 2), "=", 3, 4);
        call("varargs", sum, "=", 1, (short) 2, 'a');
        call("no varargs", sum, "=");
        call("bound", sum.bindTo("b"), new int[] {6});
        Object[] many = Collections.nCopies(300, 1).toArray();
        many[0] = "many";
        call("many", sum, many);
        call("dropReturn", dropReturn(length), "x");
        call("empty", empty(methodType(double.class, String.class)), "x");
        call("invoker", invoker(methodType(long.class, short.class, Integer.class)), subtract, (short) 1, 2);
        call("exact invoker", exactInvoker(methodType(long.class, int.class, int.class)), subtract, 1, 2);
        call("spread invoker", spreadInvoker(subtract.type(), 1), subtract, 5, new Object[] {1});
        call("array length", filterReturnValue(arrayConstructor(long[].class), arrayLength(long[].class)), 4);
        call("array element", arrayElementGetter(char[].class), new char[] {'p', 'q'}, 1);
        call("array store", arrayElementSetter(Object[].class), new String[1], 0, 1);
        System.out.println((String) sum.invoke("v", new int[] {1, 2}) + sum.invoke("w", 5) + sum.isVarargsCollector()
                + sum.asFixedArity().isVarargsCollector());

        show("insert wrong", () -> insertArguments(join, 0, 1));
        show("insert null int", () -> insertArguments(join, 1, (Object) null));
        show("insert too many", () -> insertArguments(length, 0, "a", "b"));
        show("bind primitive", () -> subtract.bindTo(1));
        show("permute wrong", () -> permuteArguments(join, join.type(), 1, 0, 2));
        show("filter wrong", () -> filterArguments(join, 0, length));
        show("filter before the start", () -> filterArguments(subtract, -1, length));
        show("reflective", () -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(length, (Object) null));
        show("fold wrong", () -> foldArguments(subtract, length));
        show("collector wrong", () -> subtract.asCollector(int[].class, 1));
    }

    static void control() throws Throwable {
        MethodHandle divide = own("divide"), subtract = own("subtract"), small = own("small"), twice = own("twice");
        call("guard", guardWithTest(small, divide, subtract), 99, 9);
        call("guard", guardWithTest(small, divide, subtract), 100, 9);
        call("caught", catchException(divide, ArithmeticException.class, own("recover")), 4, 0);
        call("uncaught", catchException(divide, IllegalStateException.class, own("recover")), 4, 0);
        call("finally", tryFinally(divide, own("cleanUp")), 8, 2);
        call("finally", tryFinally(divide, own("cleanUp")), 8, 0);
        call("throw", throwException(int.class, Error.class), new AssertionError());
        for (int i = -1; i < 3; i++) call("switch", tableSwitch(identity(int.class), own("increment"), twice), i);
        call("while", whileLoop(constant(int.class, 3), small, twice));
        call("while never", whileLoop(constant(int.class, 300), small, twice));
        call("do while", doWhileLoop(constant(int.class, 300), twice, small));
        call("counted", countedLoop(constant(int.class, 2), constant(int.class, 5), constant(String.class, ">"),
                own("append")), ";");
        call("iterated", iteratedLoop(null, null, own("addLength")), List.of("a", "bcd"));
        call("loop", loop(new MethodHandle[] {null, own("increment")},
                new MethodHandle[] {constant(long.class, 1), own("multiply"), own("below"), own("product")}), 15);
        show("guard wrong", () -> guardWithTest(twice, divide, subtract));
        show("catch wrong", () -> catchException(divide, Exception.class, own("recover")));
        show("endless loop", () -> loop(new MethodHandle[] {null, twice}));

        MutableCallSite site = new MutableCallSite(twice.type());
        MethodHandle dynamic = site.dynamicInvoker();
        call("unset site", dynamic, 1);
        site.setTarget(twice);
        SwitchPoint point = new SwitchPoint();
        MethodHandle guarded = point.guardWithTest(dynamic, own("increment"));
        call("site", guarded, 10);
        SwitchPoint.invalidateAll(new SwitchPoint[] {point});
        call("invalidated", guarded, 10);
        show("retyped site", () -> {
            site.setTarget(divide);
            return "accepted";
        });
    }

    public static void main(String[] args) throws Throwable {
        conversions();
        arguments();
        control();
    }
}
