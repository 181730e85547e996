package java.lang.invoke;

import dexheap.vm.ProxyClass;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;

public class MethodHandleProxies {
    private MethodHandleProxies() {}

    public static <T> T asInterfaceInstance(Class<T> type, MethodHandle target) {
        if (!type.isInterface() || !Modifier.isPublic(type.getModifiers())) {
            throw new IllegalArgumentException("not a public interface: " + type.getName());
        }
        String name = null;
        for (Method method : type.getMethods()) {
            if (!Modifier.isAbstract(method.getModifiers()) || isObjectMethod(method)) continue;
            if (name != null && !name.equals(method.getName())) throw notFunctional(type);
            name = method.getName();
            target.asType(typeOf(method));
        }
        if (name == null) throw notFunctional(type);
        return type.cast(implement(type.getClassLoader(), new Class<?>[] {type}, name, target));
    }

    /** An object whose methods called {@code name} run {@code target}, unless they have a default. */
    static Object implement(ClassLoader loader, Class<?>[] interfaces, String name, MethodHandle target) {
        return Proxy.newProxyInstance(loader, interfaces, new Wrapper(interfaces[0], name, target));
    }

    public static boolean isWrapperInstance(Object object) {
        return object != null && Proxy.isProxyClass(object.getClass())
                && Proxy.getInvocationHandler(object) instanceof Wrapper;
    }

    public static MethodHandle wrapperInstanceTarget(Object object) {
        return wrapperOf(object).target;
    }

    public static Class<?> wrapperInstanceType(Object object) {
        return wrapperOf(object).type;
    }

    private static Wrapper wrapperOf(Object object) {
        if (!isWrapperInstance(object)) throw new IllegalArgumentException("not a wrapper instance");
        return (Wrapper) Proxy.getInvocationHandler(object);
    }

    private static IllegalArgumentException notFunctional(Class<?> type) {
        return new IllegalArgumentException("not a single-method interface: " + type.getName());
    }

    private static MethodType typeOf(Method method) {
        return MethodType.intern(method.getReturnType(), method.getParameterTypes());
    }

    private static boolean isObjectMethod(Method method) {
        return Arrays.stream(Object.class.getMethods())
                .anyMatch(own -> own.getName().equals(method.getName()) && typeOf(own) == typeOf(method));
    }

    private record Wrapper(Class<?> type, String name, MethodHandle target) implements InvocationHandler {
        @Override
        public Object invoke(Object proxy, Method method, Object[] args) throws Throwable {
            if (method.getDeclaringClass() == Object.class) {
                if (args != null) return proxy == args[0];
                int hash = System.identityHashCode(proxy);
                return method.getName().equals("hashCode")
                        ? hash : proxy.getClass().getName() + "@" + Integer.toHexString(hash);
            }
            if (method.isDefault()) return ProxyClass.callDefault(proxy, method, args);
            if (!method.getName().equals(name)) throw new AbstractMethodError(method.toString());
            return target.asType(typeOf(method)).invokeWithArguments(args);
        }
    }
}
