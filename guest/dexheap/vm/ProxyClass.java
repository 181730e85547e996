package dexheap.vm;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import sun.invoke.util.BytecodeDescriptor;

/** One generated subclass of Proxy. Its n-th method boxes its arguments and calls {@link #dispatch} with n. */
public final class ProxyClass {
    /** The generated class's static field that holds its ProxyClass. This matches src/linker/dynamic/proxy-class.ts. */
    private static final String FIELD_NAME = "description";
    private static final int MAX_INTERFACES = 65535;

    // Classes are never unloaded, so these need not be weak. BY_TYPE's lock guards both.
    private static final Map<Key, ProxyClass> BY_INTERFACES = new HashMap<>();
    private static final Map<Class<?>, ProxyClass> BY_TYPE = new HashMap<>();

    private final Class<?> type;
    private final Method[] methods;
    /** For each method, what every interface that declares it allows it to throw. */
    private final Class<?>[][] checkedExceptions;

    private ProxyClass(Class<?> type, Method[] methods, Class<?>[][] checkedExceptions) {
        this.type = type;
        this.methods = methods;
        this.checkedExceptions = checkedExceptions;
    }

    public static ProxyClass of(ClassLoader loader, Class<?>[] interfaces) {
        Key key = new Key(loader, interfaces.clone());
        synchronized (BY_TYPE) {
            ProxyClass known = BY_INTERFACES.get(key);
            if (known != null) return known;
        }
        // Both of these may run a class loader, and so must not hold the lock.
        String packageName = checkInterfaces(loader, key.interfaces);
        Map<String, List<Method>> declarations = declarationsOf(key.interfaces);
        Method[] methods = new Method[declarations.size()];
        Class<?>[][] exceptions = new Class<?>[methods.length][];
        int index = 0;
        for (List<Method> same : declarations.values()) {
            methods[index] = same.get(0);
            exceptions[index++] = commonExceptions(same);
            checkVisible(loader, same.get(0).getReturnType());
            for (Class<?> parameter : same.get(0).getParameterTypes()) checkVisible(loader, parameter);
        }
        checkReturnTypes(methods);
        String[] signatures = declarations.keySet().toArray(new String[0]);

        synchronized (BY_TYPE) {
            ProxyClass known = BY_INTERFACES.get(key);
            if (known != null) return known;
            String prefix = packageName == null || packageName.isEmpty() ? "" : packageName + ".";
            String name = prefix + "$Proxy" + BY_TYPE.size();
            Class<?> type = define(loader, name, packageName == null, key.interfaces, signatures, exceptions);
            ProxyClass created = new ProxyClass(type, methods, exceptions);
            Raw.putRef(null, Members.offsetOfNamed(type, FIELD_NAME), created);
            BY_TYPE.put(type, created);
            BY_INTERFACES.put(key, created);
            return created;
        }
    }

    /** Null for a class that was not made here. */
    public static ProxyClass describing(Class<?> type) {
        synchronized (BY_TYPE) {
            return BY_TYPE.get(type);
        }
    }

    public Class<?> type() {
        return type;
    }

    /** An instance that has no handler yet. */
    public Proxy allocate() {
        Classes.ensureInitialized(type);
        return Raw.cast(Raw.newInstance(Classes.recordOf(type)));
    }

    Object dispatch(InvocationHandler handler, Object proxy, int index, Object[] args) throws Throwable {
        try {
            return handler.invoke(proxy, methods[index], args);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            if (allows(checkedExceptions[index], checked.getClass())) throw checked;
            throw new UndeclaredThrowableException(checked);
        }
    }

    /** Runs a default method that one of the proxy's own interfaces declares or inherits. */
    public static Object callDefault(Object proxy, Method method, Object[] args) throws Throwable {
        boolean inherited = false;
        for (Class<?> type : proxy.getClass().getInterfaces()) {
            inherited |= Arrays.asList(type.getMethods()).contains(method);
        }
        if (!inherited) throw new IllegalArgumentException("Can't invoke method: " + method);
        return Calls.invoke(method, proxy, new ReflectiveCall(method, method.getDeclaringClass()).convert(args, 0), false);
    }

    /** Answers with the package that a non-public interface confines the class to, or null. */
    private static String checkInterfaces(ClassLoader loader, Class<?>[] interfaces) {
        if (interfaces.length > MAX_INTERFACES) {
            throw new IllegalArgumentException("interface limit exceeded: " + interfaces.length);
        }
        Set<Class<?>> seen = new HashSet<>();
        String packageName = null;
        for (Class<?> type : interfaces) {
            if (!type.isInterface()) throw new IllegalArgumentException(type.getName() + " is not an interface");
            if (type.isSealed()) throw new IllegalArgumentException(type.getName() + " is a sealed interface");
            if (!seen.add(type)) throw new IllegalArgumentException("repeated interface: " + type.getName());
            checkVisible(loader, type);
            if (Modifier.isPublic(type.getModifiers())) continue;
            if (packageName != null && !packageName.equals(type.getPackageName())) {
                throw new IllegalArgumentException("non-public interfaces from different packages");
            }
            if (type.getClassLoader() != loader) {
                throw new IllegalArgumentException("non-public interface is not defined by the given loader");
            }
            packageName = type.getPackageName();
        }
        return packageName;
    }

    /** The generated code names types, so each name must mean the same class to its loader. */
    private static void checkVisible(ClassLoader loader, Class<?> type) {
        try {
            if (type.isPrimitive() || Class.forName(type.getName(), false, loader) == type) return;
        } catch (ClassNotFoundException invisible) {
            // Reported below, as is a different class of the same name.
        }
        throw new IllegalArgumentException(type.getName()
                + " referenced from a method is not visible from class loader");
    }

    /** Sorted by name and descriptor, as a release build numbers them. The first declaration is the one that handlers see. */
    private static Map<String, List<Method>> declarationsOf(Class<?>[] interfaces) {
        Map<String, List<Method>> declarations = new TreeMap<>();
        for (Method method : Object.class.getMethods()) {
            if (!Modifier.isFinal(method.getModifiers())) declare(declarations, method);
        }
        for (Class<?> type : interfaces) {
            for (Method method : type.getMethods()) {
                if (!Modifier.isStatic(method.getModifiers())) declare(declarations, method);
            }
        }
        return declarations;
    }

    private static void declare(Map<String, List<Method>> declarations, Method method) {
        String descriptor = BytecodeDescriptor.unparseMethod(method.getReturnType(), method.getParameterTypes());
        declarations.computeIfAbsent(method.getName() + descriptor, signature -> new ArrayList<>()).add(method);
    }

    private static Class<?>[] commonExceptions(List<Method> declarations) {
        if (declarations.size() == 1) return declarations.get(0).getExceptionTypes();
        Set<Class<?>> common = new LinkedHashSet<>();
        for (Method method : declarations) common.addAll(Arrays.asList(method.getExceptionTypes()));
        for (Method method : declarations) common.removeIf(type -> !allows(method.getExceptionTypes(), type));
        return common.toArray(new Class<?>[0]);
    }

    private static boolean allows(Class<?>[] declared, Class<?> thrown) {
        for (Class<?> type : declared) {
            if (type.isAssignableFrom(thrown)) return true;
        }
        return false;
    }

    /** Of methods that differ only in their return types, one must return a subtype of all the others. */
    private static void checkReturnTypes(Method[] methods) {
        Map<String, Class<?>> narrowest = new HashMap<>();
        for (Method method : methods) {
            narrowest.merge(overloadOf(method), method.getReturnType(), (a, b) -> a.isAssignableFrom(b) ? b : a);
        }
        for (Method method : methods) {
            if (!method.getReturnType().isAssignableFrom(narrowest.get(overloadOf(method)))) {
                throw new IllegalArgumentException("methods with same signature " + overloadOf(method)
                        + " but incompatible return types");
            }
        }
    }

    private static String overloadOf(Method method) {
        return method.getName() + Arrays.toString(method.getParameterTypes());
    }

    private static native Class<?> define(ClassLoader loader, String name, boolean isPublic, Class<?>[] interfaces,
            String[] signatures, Class<?>[][] exceptions);

    private record Key(ClassLoader loader, Class<?>[] interfaces) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Key that && loader == that.loader && Arrays.equals(interfaces, that.interfaces);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(interfaces);
        }
    }
}
