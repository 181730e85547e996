import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

/** What reflection says about nested classes, records, generics and annotations, and how it calls. */
public class Reflecting {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag {
        String value() default "none";
        long[] sizes() default {1L << 40};
        Class<?> type() default int[].class;
        Thread.State state() default Thread.State.NEW;
        char letter() default 'x';
        float ratio() default -0.0f;
        Retention nested() default @Retention(RetentionPolicy.CLASS);
    }

    sealed interface Shape permits Point {}

    record Point(@Tag("x") int x, List<? extends Number> rest) implements Shape {}

    protected static class Generic<T extends Comparable<T>> extends ArrayList<T[]> {
        @Tag(sizes = {}, type = void.class) volatile Map<String, T> map;

        synchronized <E extends Exception> T pick(int first, @Tag("second") T second, long... more) throws E {
            return second;
        }
    }

    static String mix(byte b, char c, short s, boolean z, long j, float f, double d) {
        return b + " " + c + " " + s + " " + z + " " + j + " " + f + " " + d;
    }

    static void describe(Class<?> type) {
        System.out.println(type.toGenericString() + " simple=" + type.getSimpleName() + " in="
                + type.getEnclosingClass() + " of=" + type.getDeclaringClass() + " by=" + type.getEnclosingMethod()
                + " nest=" + type.getNestHost() + " " + type.isAnonymousClass() + " " + type.isLocalClass());
    }

    static void describe(Tag tag) {
        System.out.println(tag.value() + Arrays.toString(tag.sizes()) + tag.type() + tag.state() + tag.letter()
                + tag.ratio() + tag.nested().value());
    }

    static void attempt(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e.getClass().getName() + (e.getCause() instanceof RuntimeException ? " with cause" : ""));
        }
    }

    static class Values {
        static final Object CONSTANT = "constant";
        boolean z;
        byte b;
        char c;
        short s;
        int i;
        long j;
        float f;
        double d;
        Number n;
    }

    /** Every pair of a field's type and a value's. */
    static void accessFields() throws Exception {
        Values values = new Values();
        attempt(() -> Integer.class.getField("MAX_VALUE").getLong(null));
        attempt(() -> Integer.class.getDeclaredField("value").getInt(7));
        for (String name : "z b c s i j f d n CONSTANT".split(" ")) {
            Field field = Values.class.getDeclaredField(name);
            for (Object value : new Object[] {true, (byte) -1, 'c', (short) -2, 3, 1L << 40, 0.5f, 0.25, "text", null}) {
                attempt(() -> {
                    field.set(values, value);
                    return field.get(values);
                });
            }
            attempt(() -> field.getInt(values));
            attempt(() -> field.getDouble(values));
            attempt(() -> field.get("wrong receiver"));
            attempt(() -> {
                field.setShort(values, (short) 7);
                return field.get(values);
            });
        }
    }

    private long twice(int value) {
        return 2L * Math.toIntExact(value * 1L << 21);
    }

    /** Often enough that the calls get generated code, which must check and wrap as before. */
    static void callOften() throws Exception {
        Method twice = Reflecting.class.getDeclaredMethod("twice", int.class);
        Method length = CharSequence.class.getMethod("length");
        Method parse = Integer.class.getMethod("parseInt", String.class);
        Constructor<String> string = String.class.getConstructor(char[].class);
        Constructor<?> point = Point.class.getDeclaredConstructors()[0];
        long sum = 0;
        for (int i = 0; i < 1000; i++) {
            sum += (Long) twice.invoke(new Reflecting(), (short) i) + (Integer) parse.invoke(null, "" + i);
            sum += (Integer) length.invoke(i % 2 == 0 ? string.newInstance(new char[i % 5]) : new StringBuilder("abc"));
            sum += ((Point) point.newInstance(i, null)).x();
        }
        System.out.println(sum);
        attempt(() -> twice.invoke(new Reflecting(), 1 << 20));
        attempt(() -> twice.invoke("wrong receiver", 1));
        attempt(() -> length.invoke(null));
        attempt(() -> point.newInstance(1, "no list"));
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        for (Class<?> type : List.of(Generic.class, Local.class, new Object() {}.getClass(), Point.class, Tag.class,
                int[][].class, void.class, Map.Entry.class)) {
            describe(type);
        }
        System.out.println(Generic.class.getGenericSuperclass() + " " + Modifier.toString(Generic[].class.getModifiers()));
        System.out.println(Arrays.toString(Shape.class.getPermittedSubclasses()) + Point.class.isSealed());
        for (RecordComponent component : Point.class.getRecordComponents()) {
            System.out.println(component.getGenericType() + " " + component.getAccessor() + " "
                    + component.isAnnotationPresent(Tag.class));
        }
        Field map = Generic.class.getDeclaredField("map");
        System.out.println(map.toGenericString());
        describe(map.getAnnotation(Tag.class));
        Method pick = Generic.class.getDeclaredMethod("pick", int.class, Comparable.class, long[].class);
        System.out.println(pick.toGenericString() + Arrays.toString(pick.getParameters()));
        describe(pick.getParameters()[1].getAnnotation(Tag.class));

        Method mix = Reflecting.class.getDeclaredMethod(
                "mix", byte.class, char.class, short.class, boolean.class, long.class, float.class, double.class);
        attempt(() -> mix.invoke(null, (byte) -1, 'c', (byte) -2, true, 'A', 5L, 1.5f));
        attempt(() -> mix.invoke(null, 1, 'c', (byte) -2, true, 'A', 5L, 1.5f));
        attempt(() -> CharSequence.class.getMethod("charAt", int.class).invoke("abc", 1));
        attempt(() -> CharSequence.class.getMethod("charAt", int.class).invoke("abc", 3));
        attempt(() -> String.class.getConstructor(char[].class).newInstance(new char[] {'h', 'i'}));
        attempt(() -> String.class.getConstructor(byte[].class, String.class));
        attempt(() -> String.class.getConstructors().length + " " + String.class.getConstructor().newInstance().length());
        attempt(() -> Number.class.getConstructor().newInstance());
        attempt(() -> Point.class.getDeclaredConstructors()[0].newInstance(3, List.of(4)));
        accessFields();
        callOften();
        for (String name : List.of("[[I", "[Ljava.lang.String;", "[V", "[", "int", "java/lang/String", "[LMissing;", "")) {
            attempt(() -> Class.forName(name));
        }
    }
}
