import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Supplier;

/** The corners of Proxy: overlapping interfaces, default methods, loaders and serialization. */
public class Proxies {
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

    public interface Wide {
        Object get() throws IOException;

        default long twice(long value) {
            return 2 * value;
        }
    }

    public interface Narrow {
        Object get() throws FileNotFoundException;
    }

    interface Covariant {
        String get();
    }

    public interface Clashing {
        int get();
    }

    record Echo(String prefix) implements InvocationHandler, Serializable {
        @Override
        public Object invoke(Object proxy, Method method, Object[] args) throws Throwable {
            if (method.isDefault()) return InvocationHandler.invokeDefault(proxy, method, args);
            return prefix + method.getDeclaringClass().getSimpleName();
        }
    }

    static final ClassLoader LOADER = Proxies.class.getClassLoader();

    static Object proxy(InvocationHandler handler, Class<?>... interfaces) {
        return Proxy.newProxyInstance(LOADER, interfaces, handler);
    }

    static Wide throwing(Throwable failure) {
        return (Wide) proxy((self, method, args) -> {
            throw failure;
        }, Wide.class, Narrow.class);
    }

    @SuppressWarnings("deprecation")
    public static void main(String[] args) throws Throwable {
        Echo echo = new Echo("from ");
        Object both = proxy(echo, Narrow.class, Wide.class, Covariant.class);
        System.out.println(((Wide) both).get() + ", " + ((Covariant) both).get() + ", " + both + ", "
                + ((Wide) both).twice(1L << 40));
        System.out.println(Modifier.toString(both.getClass().getModifiers()) + " "
                + both.getClass().getPackageName().isEmpty());
        System.out.println(List.of(throwing(null).getClass().getDeclaredMethod("get").getExceptionTypes()));
        show("allowed by both", () -> throwing(new FileNotFoundException()).get());
        show("allowed by one", () -> throwing(new IOException()).get());
        show("clashing results", () -> proxy(echo, Wide.class, Clashing.class));
        show("repeated", () -> proxy(echo, Wide.class, Wide.class));
        show("no handler", () -> proxy(null, Wide.class));
        show("invisible", () -> Proxy.newProxyInstance(null, new Class<?>[] {Wide.class}, echo));
        show("boot loader",
                () -> ((Supplier<?>) Proxy.newProxyInstance(null, new Class<?>[] {Supplier.class}, echo)).get());
        ClassLoader child = new ClassLoader(LOADER) {};
        show("child loader", () -> ((Wide) Proxy.newProxyInstance(child, new Class<?>[] {Wide.class}, echo)).get());
        show("not a proxy", () -> Proxy.getInvocationHandler("s"));
        show("constructor", () -> Proxy.getProxyClass(LOADER,
                Wide.class).getConstructor(InvocationHandler.class).newInstance(echo));
        show("reflective call", () -> Wide.class.getMethod("twice", long.class).invoke(both, 4));
        show("no default", () -> InvocationHandler.invokeDefault(both, Wide.class.getMethod("get")));
        show("wrong argument",
                () -> InvocationHandler.invokeDefault(both, Wide.class.getMethod("twice", long.class), "s"));

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(both);
        }
        Object copy = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        System.out.println((copy.getClass() == both.getClass()) + " " + Proxy.getInvocationHandler(copy));
    }
}
