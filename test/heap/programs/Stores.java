import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicReference;

/** Stores new objects and nulls into old ones in every way that the VM has, and sums what is read back later. */
public class Stores {
    static final class Box implements Cloneable {
        Box field;
        final int value;

        Box(int value) {
            this.value = value;
        }

        Box copy() throws CloneNotSupportedException {
            return (Box) clone();
        }
    }

    static Box global;

    static int valueOf(Box box) {
        return box == null ? -1 : box.value;
    }

    /** Its own card, so that no other store's barrier covers for it. */
    static <T> T apart(T object) {
        spacers = new Object[] {spacers, new byte[1024], object, new byte[1024]};
        return object;
    }

    static Object spacers;
    static byte[] garbage;

    public static void main(String[] args) throws Exception {
        Box holder = apart(new Box(0)), nulled = apart(new Box(0)), reflected = apart(new Box(0)), cloned = holder;
        Box[] elements = apart(new Box[400]), copied = apart(new Box[400]);
        AtomicReference<Box> atomic = apart(new AtomicReference<>());
        Field field = Box.class.getDeclaredField("field");
        long sum = 0;
        for (int round = 0; round < 150; round++) {
            sum = 31 * sum + valueOf(holder.field) + valueOf(nulled.field) + valueOf(global) + valueOf(elements[200]);
            sum = 31 * sum + valueOf(copied[200]) + valueOf(atomic.get()) + valueOf(reflected.field) + valueOf(cloned.field);
            holder.field = new Box(round);
            if (round % 2 == 0) nulled.field = new Box(round + 1);
            else nulled.field = null;
            global = new Box(round + 2);
            elements[200] = new Box(round + 3);
            System.arraycopy(new Box[] {new Box(round + 4)}, 0, copied, 200, 1);
            atomic.compareAndSet(atomic.get(), new Box(round + 5));
            field.set(reflected, new Box(round + 6));
            cloned = holder.copy();
            for (int index = 0; index < 40; index++) garbage = new byte[4000];
        }
        System.out.println(sum);
    }
}
