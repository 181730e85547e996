import static java.lang.invoke.MethodType.methodType;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.LongUnaryOperator;

/** What a Lookup finds and refuses, and that a direct handle behaves the same once it is hot. */
public class Lookups {
    interface Action {
        Object run() throws Throwable;
    }

    static void show(String label, Action action) {
        try {
            System.out.println(label + ": " + action.run());
        } catch (Throwable thrown) {
            System.out.println(label + " threw " + thrown.getClass().getName());
        }
    }

    interface Greeter {
        default String greet() {
            return "hello";
        }
    }

    static class Top {
        String name() {
            return "top";
        }
    }

    static class Middle extends Top {
        @Override
        String name() {
            return "middle";
        }
    }

    static class Bottom extends Middle implements Greeter {
        static final Lookup LOOKUP = MethodHandles.lookup();
        static long total;
        private final int fixed = Integer.parseInt("1");
        private double weight;

        @Override
        String name() {
            return "bottom";
        }

        private char initial(byte shift) {
            return (char) ('a' + shift);
        }
    }

    static class Lazy {
        static {
            System.out.println("Lazy initialised");
        }

        static int one() {
            return 1;
        }
    }

    record Point(int x, long y, String label) implements Serializable {}

    static final Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType TEXT = methodType(String.class);

    static void types() throws Throwable {
        MethodType type = methodType(void.class, int.class, Long.class, String[].class);
        System.out.println(
                List.of(type.wrap(), type.wrap().unwrap(), type.erase(), type.generic(), type.dropParameterTypes(0, 2),
                type.insertParameterTypes(1, char.class), type.toMethodDescriptorString(), type.hasWrappers(),
                type.lastParameterType()));
        System.out.println(
                MethodType.fromMethodDescriptorString("(ILjava/lang/Long;[Ljava/lang/String;)V", null) == type);
        System.out.println(copy(type).equals(type) + " " + copy(new Point(1, -2, "p")));
        long captured = 1L << 40;
        LongUnaryOperator lambda = (LongUnaryOperator & Serializable) value -> value + captured;
        System.out.println(((LongUnaryOperator) copy(lambda)).applyAsLong(2));
        show("void parameter", () -> methodType(int.class, void.class));
        show("too many", () -> MethodType.genericMethodType(256));
        show("bad range", () -> type.dropParameterTypes(2, 4));
        show("unknown class", () -> MethodType.fromMethodDescriptorString("(Lno/Such;)V", null));
    }

    static Object copy(Object original) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(original);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static void access() throws Throwable {
        Bottom bottom = new Bottom();
        Lookup open = MethodHandles.publicLookup();
        System.out.println(List.of(LOOKUP, open, LOOKUP.in(Top.class), LOOKUP.in(Outsider.class),
                LOOKUP.dropLookupMode(Lookup.PACKAGE),
                MethodHandles.privateLookupIn(Outsider.class, LOOKUP), LOOKUP.lookupModes()));
        show("nestmate", () -> LOOKUP.findVirtual(Bottom.class, "initial",
                methodType(char.class, byte.class)).invoke(bottom, (byte) 2));
        show("private", () -> LOOKUP.findStatic(Outsider.class, "secret", TEXT));
        show("opened", () -> MethodHandles.privateLookupIn(Outsider.class, LOOKUP).findStatic(Outsider.class, "secret",
                TEXT).invoke());
        show("package", () -> open.findVirtual(Top.class, "name", TEXT));
        show("protected", () -> LOOKUP.findVirtual(Object.class, "clone", methodType(Object.class)).type());
        show("not static", () -> LOOKUP.findStatic(Top.class, "name", TEXT));
        show("wrong result", () -> LOOKUP.findVirtual(Top.class, "name", methodType(Object.class)));
        show("final", () -> LOOKUP.findSetter(Bottom.class, "fixed", int.class));
        Field fixed = Bottom.class.getDeclaredField("fixed");
        fixed.setAccessible(true);
        show("accessible final", () -> open.unreflectSetter(fixed).invoke(bottom, 9) + " " + fixed.get(bottom));
        show("special", () -> Bottom.LOOKUP.findSpecial(Top.class, "name", TEXT, Bottom.class).invoke(bottom));
        show("special default",
                () -> Bottom.LOOKUP.findSpecial(Greeter.class, "greet", TEXT, Bottom.class).invoke(bottom));
        show("special abstract", () -> LOOKUP.findSpecial(Action.class, "run", methodType(Object.class), Action.class));
        show("foreign special", () -> LOOKUP.findSpecial(Top.class, "name", TEXT, Bottom.class));
        show("inherited default", () -> LOOKUP.bind(bottom, "greet", TEXT).invoke());
        show("Object's, on an interface", () -> LOOKUP.findVirtual(Comparable.class, "toString", TEXT).invoke(12));
        show("abstract", () -> LOOKUP.findConstructor(Number.class, methodType(void.class)).invoke());
        show("null receiver", () -> LOOKUP.findVirtual(Top.class, "name", TEXT).invoke((Top) null));
        show("caller", () -> LOOKUP.findStatic(Class.class, "forName",
                methodType(Class.class, String.class)).invoke("Outsider"));
        show("varargs", () -> LOOKUP.findStatic(Arrays.class, "asList",
                methodType(List.class, Object[].class)).invoke(1, "b", 2.0));
        MethodHandle one = LOOKUP.findStatic(Lazy.class, "one", methodType(int.class));
        System.out.println(LOOKUP.revealDirect(one) + " " + MethodHandles.reflectAs(Method.class, one));
        System.out.println((int) one.invokeExact());
        show("not direct", () -> LOOKUP.revealDirect(MethodHandles.dropArguments(one, 0, int.class)));
    }

    static void hot() throws Throwable {
        MethodHandle name = LOOKUP.findVirtual(Top.class, "name", TEXT);
        MethodHandle size = LOOKUP.findVirtual(List.class, "size", methodType(int.class));
        MethodHandle create = LOOKUP.findConstructor(Bottom.class, methodType(void.class));
        MethodHandle string = LOOKUP.findConstructor(String.class, methodType(void.class, char[].class));
        MethodHandle initial = LOOKUP.findVirtual(Bottom.class, "initial", methodType(char.class, byte.class));
        MethodHandle setWeight = LOOKUP.findSetter(Bottom.class, "weight", double.class);
        MethodHandle getWeight = LOOKUP.findGetter(Bottom.class, "weight", double.class);
        MethodHandle setTotal = LOOKUP.findStaticSetter(Bottom.class, "total", long.class);
        MethodHandle getTotal = LOOKUP.findStaticGetter(Bottom.class, "total", long.class);
        MethodHandle divide = LOOKUP.findStatic(Math.class, "floorDiv", methodType(long.class, long.class, int.class));
        MethodHandle special = Bottom.LOOKUP.findSpecial(Top.class, "name", TEXT, Bottom.class);
        for (int i = 0; i < 20000; i++) {
            Bottom bottom = (Bottom) create.invokeExact();
            setWeight.invokeExact(bottom, i * 0.5);
            long sum = ((String) name.invokeExact((Top) (i % 3 == 0 ? bottom : new Top()))).length()
                    + (int) size.invoke(new ArrayList<>(List.of(i)))
                    + ((String) string.invokeExact(
                    new char[] {(char) initial.invokeExact(bottom, (byte) (i & 7))})).hashCode()
                    + (long) (double) getWeight.invokeExact(bottom) + (Long) divide.invoke(-i, 7)
                    + ((String) special.invokeExact(bottom)).length();
            setTotal.invokeExact((long) getTotal.invokeExact() * 31 + sum);
        }
        System.out.println(Bottom.total);
        show("hot null receiver", () -> (String) name.invokeExact((Top) null));
        show("hot failure", () -> (long) divide.invokeExact(1L, 0));
        try {
            divide.invoke(1, 0);
        } catch (ArithmeticException thrown) {
            System.out.println(Arrays.stream(thrown.getStackTrace()).map(StackTraceElement::getMethodName).toList());
        }
        show("hot mismatch", () -> (int) divide.invokeExact(1L, 1));
    }

    @SuppressWarnings("unchecked")
    static void asInterfaces() throws Throwable {
        MethodHandle max = LOOKUP.findStatic(Math.class, "max", methodType(int.class, int.class, int.class));
        IntBinaryOperator operator = MethodHandleProxies.asInterfaceInstance(IntBinaryOperator.class, max);
        Comparator<Object> comparator = MethodHandleProxies.asInterfaceInstance(Comparator.class, max);
        System.out.println(operator.applyAsInt(3, 4) + " " + comparator.reversed().compare(1, 2) + " "
                + (MethodHandleProxies.wrapperInstanceTarget(operator) == max));
        MethodHandle concat = LOOKUP.findVirtual(String.class, "concat", methodType(String.class, String.class));
        MethodHandle factory = LambdaMetafactory.metafactory(LOOKUP, "apply", methodType(Function.class, String.class),
                methodType(Object.class, Object.class), concat, methodType(String.class, String.class)).getTarget();
        System.out.println(
                ((Function<String, String>) factory.invokeExact("pre")).andThen(String::length).apply("fix"));
    }

    public static void main(String[] args) throws Throwable {
        types();
        access();
        hot();
        asInterfaces();
    }
}

class Outsider {
    private static String secret() {
        return "secret";
    }
}
