package java.lang;

import dexheap.android.Domains;
import dexheap.build.Alias;
import dexheap.build.Delete;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.Classes;
import dexheap.vm.Members;
import dexheap.vm.Raw;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.net.URL;
import java.security.ProtectionDomain;
import jdk.internal.loader.BootLoader;
import jdk.internal.reflect.ConstantPool;

/** A mirror's link to the VM, and the queries that are too frequent for a native call. */
@Patch(Class.class)
final class ClassPatch {
    // The low half of `traits` holds the modifiers. These bits match src/natives/lang/classes.ts.
    private static final int MODIFIERS = 0xffff;
    private static final int KNOWN = 1 << 16;
    private static final int PRIMITIVE = 1 << 17;
    private static final int PUBLIC_IN_DEX = 1 << 18;

    /** The address of the class record. The VM sets it, with the loader and the component type. */
    private int record;

    @Alias private ClassLoader classLoader;
    @Alias private Class<?> componentType;
    @Alias private transient String name;

    private transient int traits;
    private transient Class<?> superclass;
    private transient Class<?> arrayClass;

    @Delete private transient Module module;

    @Replace
    private static void registerNatives() {}

    private native String readName();

    private native int readTraits();

    private native Class<?> readSuperclass();

    private native Class<?> makeArrayClass();

    private int traits() {
        int known = traits;
        return known != 0 ? known : (traits = readTraits() | KNOWN);
    }

    /** Access checks use the flags of the class itself, not those it has as a member of another. */
    int accessFlags() {
        return (traits() & PUBLIC_IN_DEX) != 0 ? Modifier.PUBLIC : 0;
    }

    @Replace
    private String initClassName() {
        return name = readName();
    }

    @Replace
    public boolean isInstance(Object object) {
        return object != null && Raw.isSubtype(Raw.recordOf(object), record);
    }

    @Replace
    public boolean isAssignableFrom(Class<?> other) {
        return Raw.isSubtype(Raw.<ClassPatch>cast(other).record, record);
    }

    @Replace
    public boolean isInterface() {
        return (traits() & Modifier.INTERFACE) != 0;
    }

    @Replace
    public boolean isArray() {
        return componentType != null;
    }

    @Replace
    public boolean isPrimitive() {
        return (traits() & PRIMITIVE) != 0;
    }

    @Replace
    public int getModifiers() {
        return traits() & MODIFIERS;
    }

    /** Android has no hidden classes: lambdas become ordinary ones. */
    @Replace
    public boolean isHidden() {
        return false;
    }

    @Replace
    public Class<?> getSuperclass() {
        Class<?> known = superclass;
        if (known != null || (Object) this == Object.class || isInterface()) return known;
        return superclass = readSuperclass();
    }

    @Replace
    public Class<?> arrayType() {
        Class<?> known = arrayClass;
        return known != null ? known : (arrayClass = makeArrayClass());
    }

    @Replace
    public Module getModule() {
        return classLoader == null ? BootLoader.getUnnamedModule() : classLoader.getUnnamedModule();
    }

    @Replace
    private static Class<?> forName0(String name, boolean initialize, ClassLoader loader, Class<?> caller)
            throws ClassNotFoundException {
        Class<?> type = Classes.forName(name, loader);
        if (initialize && !Classes.isInitialized(type)) {
            Classes.verify(type);
            Classes.ensureInitialized(type);
        }
        return type;
    }

    @Replace
    public InputStream getResourceAsStream(String name) {
        return resourceLoader().getResourceAsStream(resolveName(name));
    }

    @Replace
    public URL getResource(String name) {
        return resourceLoader().getResource(resolveName(name));
    }

    private ClassLoader resourceLoader() {
        return classLoader == null ? ClassLoader.getSystemClassLoader() : classLoader;
    }

    @Alias
    private native String resolveName(String name);

    @Delete
    private native boolean isOpenToCaller(String name, Class<?> caller);

    @Replace
    private ProtectionDomain getProtectionDomain0() {
        return Domains.areInspected ? Domains.of(Raw.cast(this)) : null;
    }

    /** Dex files carry no signers. */
    @Replace
    public Object[] getSigners() {
        return null;
    }

    @Replace
    void setSigners(Object[] signers) {}

    @Replace
    private static boolean desiredAssertionStatus0(Class<?> type) {
        return false;
    }

    @Replace
    private Field[] getDeclaredFields0(boolean publicOnly) {
        return Members.fields(Raw.cast(this), publicOnly);
    }

    @Replace
    private Method[] getDeclaredMethods0(boolean publicOnly) {
        return Members.methods(Raw.cast(this), publicOnly);
    }

    @Replace
    private Constructor<?>[] getDeclaredConstructors0(boolean publicOnly) {
        return Members.constructors(Raw.cast(this), publicOnly);
    }

    @Replace
    private RecordComponent[] getRecordComponents0() {
        return Members.recordComponents(Raw.cast(this));
    }

    @Replace
    ConstantPool getConstantPool() {
        return new ConstantPool(Raw.cast(this));
    }

    /** Dex files carry no type annotations. */
    @Replace
    byte[] getRawTypeAnnotations() {
        return null;
    }
}
