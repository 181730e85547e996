// flags: -Xmx32m
import java.lang.ref.WeakReference;

/** An operand that has been popped keeps nothing alive, though a register held it. */
public class DeadTemporaries {
    record Link(Link next, long[] weight) {}

    static Link head;
    static Object held;

    static void collect() {
        System.gc();
    }

    static void use(int a, int b, int c, int d, int e, Object last) {}

    static void newObject() {
        WeakReference<Object> weak = new WeakReference<>(new Object());
        collect();
        System.out.println("new object: " + (weak.get() == null));
    }

    static void callResult() {
        held = new Object();
        WeakReference<Object> weak = new WeakReference<>(held);
        use(1, 2, 3, 4, 5, weak.get());
        held = null;
        int rounds = 0;
        while (weak.get() != null && rounds++ < 5) collect();
        System.out.println("call result: " + (weak.get() == null));
    }

    static void afterOutOfMemory() {
        try {
            while (true) head = new Link(head, new long[1000]);
        } catch (OutOfMemoryError expected) {
            head = null;
            System.out.println("recovered: " + new byte[8 << 20].length);
        }
    }

    public static void main(String[] args) {
        newObject();
        callResult();
        afterOutOfMemory();
    }
}
