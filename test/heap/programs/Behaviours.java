import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Does what its argument names. */
public class Behaviours {
    static class Parent {
        Child child;
    }

    static class Child {
        Parent parent;
        byte[] picture = new byte[1012];
    }

    static List<byte[]> kept = new ArrayList<>();

    static void makeCycle() {
        Parent parent = new Parent();
        parent.child = new Child();
        parent.child.parent = parent;
    }

    static WeakReference<Object> toGarbage(ReferenceQueue<Object> queue) {
        return new WeakReference<>(new Object(), queue);
    }

    static void throwAndAllocate() {
        int length = 0;
        for (int count = 0; count < 20; count++) {
            try {
                length += new int[count - 20].length;
            } catch (NegativeArraySizeException e) {
                length += e.getStackTrace().length + Thread.currentThread().getName().length();
            }
        }
        System.out.println(length > 20 * "worker".length());
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "cycles":
                for (int count = 0; count < 3; count++) makeCycle();
                break;
            case "sleep":
                WeakReference<Object> asleep = toGarbage(null);
                Thread.sleep(200);
                System.out.println(asleep.get() == null);
                break;
            case "wait":
                ReferenceQueue<Object> queue = new ReferenceQueue<>();
                System.out.println(toGarbage(queue) == queue.remove());
                break;
            case "spin":
                for (WeakReference<Object> spinning = toGarbage(null); !spinning.refersTo(null); ) {}
                System.out.println(true);
                break;
            case "roots":
                Thread thread = new Thread(Behaviours::throwAndAllocate, "worker");
                thread.start();
                thread.join();
                break;
            case "holes":
                for (int count = 0; count < 3000; count++) kept.add(new byte[1000]);
                for (int index = 0; index < kept.size(); index += 2) kept.set(index, null);
                System.out.println(new byte[2 << 20].length);
                break;
            case "churn":
                for (int count = 0; count < 500; count++) kept.add(new byte[2000]);
                for (int count = 0; count < 5000; count++) kept.set(count % 50, new byte[2000]);
                System.out.println(kept.size());
                break;
            default:
                throw new IllegalArgumentException(args[0]);
        }
    }
}
