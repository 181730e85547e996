package dexheap.vm;

import java.lang.reflect.Modifier;

/** Finding, initialising and instantiating classes. */
public final class Classes {
    private static final int HEADER_BYTES = 8;
    private static final int MAX_DIMENSIONS = 255;

    private Classes() {}

    public static int recordOf(Class<?> type) {
        return Raw.<ClassAccess>cast(type).record;
    }

    public static int accessFlags(Class<?> type) {
        return Raw.<ClassAccess>cast(type).accessFlags();
    }

    public static boolean isInitialized(Class<?> type) {
        return Raw.isInitialized(recordOf(type));
    }

    public static void ensureInitialized(Class<?> type) {
        if (!isInitialized(type)) initialize(type);
    }

    /** Class.forName, without initialisation. */
    public static Class<?> forName(String name, ClassLoader loader) throws ClassNotFoundException {
        int dimensions = 0;
        while (name.startsWith("[", dimensions)) dimensions++;
        String element = name.substring(dimensions);
        Class<?> type;
        if (dimensions == 0) {
            type = elementForName(name, name, loader);
        } else if (element.startsWith("L") && element.endsWith(";")) {
            type = elementForName(element.substring(1, element.length() - 1), name, loader);
        } else {
            type = element.length() == 1 ? Primitives.ofDescriptor(element.charAt(0)) : null;
        }
        if (type == null || dimensions > MAX_DIMENSIONS) throw new ClassNotFoundException("Invalid name: " + name);
        for (int i = 0; i < dimensions; i++) type = type.arrayType();
        return type;
    }

    /** Null if the name is malformed. */
    private static Class<?> elementForName(String name, String askedFor, ClassLoader loader)
            throws ClassNotFoundException {
        if (name.indexOf('/') >= 0 || name.indexOf('[') >= 0) return null;
        ClassNotFoundException cause = null;
        try {
            Class<?> found = loader == null ? Loaders.findBootClass(name) : Loaders.load(loader, name);
            if (found != null) return found;
        } catch (ClassNotFoundException fromLoader) {
            cause = fromLoader;
        }
        Loaders.noteMissing(name);
        throw new ClassNotFoundException(askedFor, cause);
    }

    /** The object's class C if that is declared to implement {@code Comparable<C>}, else null. */
    public static Class<?> comparableClassOf(Object object) {
        if (object instanceof String) return String.class;
        if (!(object instanceof Comparable)) return null;
        Class<?> type = object.getClass();
        String signature = Raw.<ClassAccess>cast(type).getGenericSignature0();
        if (signature == null) return null;
        String wanted = "Ljava/lang/Comparable<L" + type.getName().replace('.', '/') + ";>;";
        for (int at = 0, depth = 0; at < signature.length(); at++) {
            if (depth == 0 && signature.startsWith(wanted, at)) return type;
            if (signature.charAt(at) == '<') depth++;
            else if (signature.charAt(at) == '>') depth--;
        }
        return null;
    }

    /** Strings and mirrors have layouts that only the VM can make. */
    public static void checkInstantiable(Class<?> type) throws InstantiationException {
        if (Modifier.isAbstract(type.getModifiers()) || type == Class.class || type == String.class) {
            throw new InstantiationException("Can't instantiate " + type.getTypeName());
        }
    }

    /** An instance on which no constructor has run. */
    public static Object allocate(Class<?> type) throws InstantiationException {
        checkInstantiable(type);
        ensureInitialized(type);
        return Raw.newInstance(recordOf(type));
    }

    public static Object cloneInstance(Object original) throws CloneNotSupportedException {
        if (!(original instanceof Cloneable)) {
            throw new CloneNotSupportedException(
                    "Class " + original.getClass().getName() + " doesn't implement Cloneable");
        }
        int record = Raw.recordOf(original);
        Object copy = Raw.newInstance(record);
        // The barrier only marks cards, so it does not mind the primitive fields in the range.
        Raw.copyRefs(original, HEADER_BYTES, copy, HEADER_BYTES, Raw.instanceBytesOf(record) - HEADER_BYTES);
        return copy;
    }

    /** Throws VerifyError if any method is invalid. */
    public static native void verify(Class<?> type);

    private static native void initialize(Class<?> type);
}
