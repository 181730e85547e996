import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.util.ArrayList;

/** Reflection opens the library as it does on Android, except where a wrong value would corrupt the heap. */
public class HiddenMembers {
    static void probe(Class<?> owner, String name) {
        try {
            owner.getDeclaredField(name).setAccessible(true);
            System.out.println(owner.getName() + "." + name + " open");
        } catch (NoSuchFieldException e) {
            System.out.println(owner.getName() + "." + name + " hidden");
        }
    }

    public static void main(String[] args) {
        probe(ArrayList.class, "elementData");
        probe(Throwable.class, "detailMessage");
        probe(Thread.class, "target");
        probe(Throwable.class, "backtrace");
        probe(Class.class, "record");
        probe(String.class, "value");
        probe(StringBuilder.class.getSuperclass(), "count");
        probe(Field.class, "slot");
        probe(Method.class, "parameterTypes");
        probe(Buffer.class, "address");
        try {
            System.out.println(Class.forName("dexheap.vm.Raw"));
        } catch (ClassNotFoundException e) {
            System.out.println("no Raw");
        }
    }
}
