import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Every kind of variable under every access mode, through call sites and through handles. */
public class VarHandles {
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

    static class Base {
        long inherited = 7;
    }

    static class Fields extends Base {
        static int counter;
        static String label = "a";
        final int fixed = Integer.parseInt("4");
        boolean z;
        byte b;
        char c;
        short s;
        volatile int i;
        volatile long j;
        float f;
        double d;
        String text;
    }

    static VarHandle field(String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(Fields.class, name, type);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    static final VarHandle I = field("i", int.class);
    static final VarHandle J = field("j", long.class);
    static final VarHandle TEXT = field("text", String.class);

    /** Applies each mode in turn, with the two values alternating, and prints every result. */
    static void everyMode(VarHandle handle, Object first, Object second, Object... coordinates) throws Throwable {
        StringBuilder line = new StringBuilder(handle.varType() + " " + handle.coordinateTypes().size() + ":");
        handle.toMethodHandle(VarHandle.AccessMode.SET).invokeWithArguments(with(coordinates, first));
        for (VarHandle.AccessMode mode : VarHandle.AccessMode.values()) {
            if (!handle.isAccessModeSupported(mode)) {
                line.append(" -");
                continue;
            }
            int count = handle.accessModeType(mode).parameterCount() - coordinates.length;
            Object[] values = mode.ordinal() % 2 == 0 ? new Object[] {first, second} : new Object[] {second, first};
            line.append(' ').append(
                    handle.toMethodHandle(mode).invokeWithArguments(with(coordinates, Arrays.copyOf(values, count))));
        }
        System.out.println(line.chars().map(unit -> unit < 32 || unit > 126 ? '?' : unit)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append));
    }

    static Object[] with(Object[] head, Object... tail) {
        Object[] all = Arrays.copyOf(head, head.length + tail.length);
        System.arraycopy(tail, 0, all, head.length, tail.length);
        return all;
    }

    static void allTypes() throws Throwable {
        String[] names = {"z", "b", "c", "s", "i", "j", "f", "d", "text"};
        Class<?>[] types = {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class,
                double.class, String.class};
        Object[] firsts = {true, (byte) -100, 'a', (short) -30000, -7, 1L << 40, 1.5f, -0.25, "x"};
        Object[] seconds = {false, (byte) 77, '\uffee', (short) 1234, 0x7fffff00, -3L, -0f, 1e300, "y"};
        for (int k = 0; k < names.length; k++) {
            Class<?> arrayType = types[k].arrayType();
            everyMode(field(names[k], types[k]), firsts[k], seconds[k], new Fields());
            everyMode(MethodHandles.arrayElementVarHandle(arrayType), firsts[k], seconds[k],
                    java.lang.reflect.Array.newInstance(types[k], 3), 2);
            if (k < 2 || k == 8) continue;
            for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
                byte[] bytes = new byte[24];
                // Where a long is aligned depends on the size of an array's header.
                int at = 16 - sun.misc.Unsafe.ARRAY_BYTE_BASE_OFFSET % 8;
                everyMode(MethodHandles.byteArrayViewVarHandle(arrayType, order), firsts[k], seconds[k], bytes, at);
                System.out.println(Arrays.toString(Arrays.copyOfRange(bytes, at - 1, at + 8)));
                everyMode(MethodHandles.byteBufferViewVarHandle(arrayType, order), firsts[k], seconds[k],
                        ByteBuffer.allocateDirect(32).alignedSlice(8), 8);
            }
        }
    }

    static void fieldSites() throws Throwable {
        Fields o = new Fields();
        I.set(o, 5);
        System.out.println(I.compareAndSet(o, 4, 9) + " " + I.compareAndSet(o, 5, 9) + " "
                + (int) I.compareAndExchange(o, 1, 2)
                + " " + (int) I.getAndAdd(o, -20) + " " + (int) I.getAndBitwiseAnd(o, 0xff) + " "
                + (long) I.getAndBitwiseOr(o, 0x100)
                + " " + (int) I.getAndBitwiseXor(o, 3) + " " + (int) I.getAndSet(o, (byte) -1) + " " + I.get(o) + " "
                + (double) I.get(o));
        J.setRelease(o, 1);
        J.getAndAdd(o, 1L << 33);
        System.out.println((long) J.getAndAdd(o, -1) + " " + J.compareAndSet(o, 0, 3) + " "
                + J.compareAndSet(o, 1L << 33, 3) + " " + o.j);
        System.out.println(TEXT.compareAndSet(o, null, "t") + " " + TEXT.compareAndSet(o, new String("t"), "u") + " "
                + (String) TEXT.getAndSet(o, null));
        field("z", boolean.class).setVolatile(o, true);
        field("c", char.class).set(o, '\uffff');
        field("d", double.class).set(o, 3);
        System.out.println((boolean) field("z", boolean.class).get(o) + " " + (int) field("c", char.class).get(o) + " "
                + o.d
                + " " + (long) field("inherited", long.class).get(o) + " "
                + (int) field("fixed", int.class).getVolatile(o));
        VarHandle counter = MethodHandles.lookup().findStaticVarHandle(Fields.class, "counter", int.class);
        VarHandle label = MethodHandles.lookup().unreflectVarHandle(Fields.class.getDeclaredField("label"));
        System.out.println((int) counter.getAndAdd(3) + " " + label.compareAndSet("a", "b") + " " + Fields.counter
                + Fields.label);

        show("null holder", () -> (int) I.get((Fields) null));
        show("wrong holder", () -> (int) I.get((Object) "s"));
        show("wrong value", () -> TEXT.getAndSet(o, (Object) 1));
        show("wrong result", () -> (Integer) TEXT.compareAndExchange(o, null, "v") + "" + (Integer) TEXT.get(o));
        show("narrowing", () -> (int) J.get(o));
        show("arity", () -> (int) I.get());
        show("final", () -> field("fixed", int.class).compareAndSet(o, 4, 5));
        show("sum of references", () -> TEXT.getAndAdd(o, "s"));
        show("boxed", () -> (int) I.getAndSet(o, Integer.valueOf(2)) + " " + o.i);
        show("exact", () -> (int) I.withInvokeExactBehavior().get(o));
        show("inexact", () -> (long) I.withInvokeExactBehavior().get(o));
        show("missing", () -> MethodHandles.lookup().findVarHandle(Fields.class, "i", long.class));
        show("static as instance", () -> MethodHandles.lookup().findVarHandle(Fields.class, "counter", int.class));
        MethodHandle invoker = MethodHandles.varHandleInvoker(VarHandle.AccessMode.GET,
                MethodType.methodType(long.class, Fields.class));
        System.out.println((long) invoker.invokeExact(I, o) + " " + I + " "
                + I.accessModeType(VarHandle.AccessMode.COMPARE_AND_SET));
    }

    static void indexedSites() {
        VarHandle objects = MethodHandles.arrayElementVarHandle(Object[].class);
        VarHandle longs = MethodHandles.arrayElementVarHandle(long[].class);
        VarHandle bigInts = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        VarHandle littleLongs = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
        VarHandle bigShorts = MethodHandles.byteBufferViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
        String[] strings = {"a", "b"};
        byte[] bytes = new byte[13];
        show("element", () -> objects.compareAndSet(strings, 1, "b", "c") + " " + objects.getAcquire(strings, 1));
        show("array store", () -> objects.getAndSet(strings, 0, 1));
        show("past the end", () -> objects.get(strings, 2));
        show("negative", () -> (long) longs.get(new long[1], -1));
        show("wrong array", () -> (long) longs.get((Object) new int[4], 0));
        bigInts.set(bytes, 1, 0x01020384);
        littleLongs.set(bytes, 5, 0x8877665544332211L);
        System.out.println(Arrays.toString(bytes) + " " + (int) bigInts.get(bytes, 9) + " "
                + (long) littleLongs.get(bytes, 0));
        show("misaligned", () -> (int) bigInts.getVolatile(bytes, 1));
        try {
            bigInts.set(bytes, 10, 0);
        } catch (IndexOutOfBoundsException expected) {
            System.out.println("a view stops short of the end");
        }
        ByteBuffer buffer = ByteBuffer.wrap(bytes).position(2).limit(7).slice();
        bigShorts.set(buffer, 3, (short) -2);
        show("buffer", () -> (short) bigShorts.get(buffer, 0) + " " + buffer.getShort(3));
        show("past the limit", () -> (short) bigShorts.get(buffer, 4));
        show("read-only", () -> {
            bigShorts.set(buffer.asReadOnlyBuffer(), 0, (short) 1);
            return "written";
        });
    }

    static void contended() throws InterruptedException {
        Fields shared = new Fields();
        VarHandle real = field("d", double.class);
        Thread[] threads = new Thread[4];
        for (int t = 0; t < threads.length; t++) {
            threads[t] = new Thread(() -> {
                for (int n = 0; n < 5000; n++) {
                    I.getAndAdd(shared, 1);
                    real.getAndAdd(shared, 0.5);
                    long seen;
                    do seen = (long) J.getVolatile(shared);
                    while (!J.weakCompareAndSet(shared, seen, seen + 3));
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(shared.i + " " + shared.j + " " + shared.d);
    }

    public static void main(String[] args) throws Throwable {
        allTypes();
        fieldSites();
        indexedSites();
        contended();
    }
}
