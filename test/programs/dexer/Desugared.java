import java.io.*;
import java.util.*;
import java.util.function.*;

/** What the converter rewrites: lambdas, concatenation, records, arrays of arrays and synchronized methods. */
public class Desugared {
    record Empty() {}

    record Everything(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {}

    record Loud(String name) {
        @Override
        public boolean equals(Object other) {
            System.out.println("comparing " + name);
            return true;
        }
    }

    record Both(Loud first, Loud second) {}

    interface Marker {}

    interface General { Object get(); }

    interface Specific { String get(); }

    interface Bridged extends General, Specific {}

    interface Greeter {
        private String secret() { return "secret"; }

        default Supplier<String> greeting() { return () -> secret() + "!"; }
    }

    private int hidden = 4;

    private long scaled(long factor) { return hidden * factor; }

    synchronized boolean locked(boolean fails) {
        if (fails) throw new IllegalStateException();
        return Thread.holdsLock(this);
    }

    static synchronized boolean classLocked() { return Thread.holdsLock(Desugared.class); }

    static Runnable stateless() { return () -> {}; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void lambdas() throws Exception {
        Desugared outer = new Desugared();
        Function<Integer, Long> widened = outer::scaled;
        ToDoubleFunction<Supplier<Integer>> unboxed = Supplier::get;
        IntFunction<Object> boxed = Objects::requireNonNull;
        Function<String, StringBuilder> constructor = StringBuilder::new;
        long big = 1L << 40;
        double half = 0.5;
        IntFunction<String> captures = n -> big + " " + half + " " + n + " " + outer.hidden;
        System.out.println(widened.apply(3) + " " + unboxed.applyAsDouble(() -> 7) + " " + boxed.apply(2).getClass());
        System.out.println(constructor.apply("ab").reverse() + " " + captures.apply(1));
        System.out.println(new Greeter() {}.greeting().get() + " " + (stateless() == stateless()));

        Bridged bridged = (Bridged & Marker) () -> "bridged";
        System.out.println(((General) bridged).get() + " " + bridged.get() + " " + (bridged instanceof Marker));
        try {
            ((Function) constructor).apply(1);
        } catch (ClassCastException expected) {
            System.out.println("argument checked");
        }

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject((LongSupplier & Serializable) () -> big + 1);
        }
        Object restored = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        System.out.println(((LongSupplier) restored).getAsLong());
    }

    static void records() {
        Everything all = new Everything(true, (byte) -1, 'x', (short) 300, 5, 1L << 33, Float.NaN, 0.0, null);
        Everything same = new Everything(true, (byte) -1, 'x', (short) 300, 5, 1L << 33, Float.NaN, 0.0, null);
        Everything other = new Everything(true, (byte) -1, 'x', (short) 300, 5, 1L << 33, Float.NaN, -0.0, null);
        System.out.println(all + " " + all.hashCode() + " " + new Empty() + " " + new Empty().hashCode());
        System.out.println(all.equals(same) + " " + all.equals(other) + " " + all.equals(null) + " " + all.equals(""));
        System.out.println(new Both(new Loud("a"), new Loud("b")).equals(new Both(new Loud("c"), new Loud("d"))));
    }

    public static void main(String[] args) throws Exception {
        lambdas();
        records();

        int count = args.length;
        String absent = null;
        char[] letters = {'h', 'i'};
        System.out.println("\u0001" + count++ + count++ + '\u0002' + (byte) count + absent + (char) (count + 65) + 1.5f);
        System.out.println(("" + letters).startsWith("[C@"));

        boolean[][][] partial = new boolean[count][count + 1][];
        System.out.println(Arrays.deepToString(partial) + Arrays.deepToString(new long[1][count]));
        try {
            System.out.println(new int[0][-count].length);
        } catch (NegativeArraySizeException expected) {
            System.out.println("negative size");
        }

        Desugared monitor = new Desugared();
        try {
            System.out.println(monitor.locked(false) + " " + classLocked() + " " + Thread.holdsLock(Desugared.class));
            monitor.locked(true);
        } catch (IllegalStateException expected) {
            System.out.println("still locked: " + Thread.holdsLock(monitor));
        }
    }
}
