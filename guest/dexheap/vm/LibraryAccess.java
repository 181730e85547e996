package dexheap.vm;

import dexheap.build.Alias;
import dexheap.build.Patch;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.Map;
import jdk.internal.misc.VM;

// Views of the library's private members, for this package alone. They only alias, so they change nothing.

@Patch(Class.class)
final class ClassAccess {
    @Alias int record;

    @Alias
    native int accessFlags();

    @Alias
    native String getGenericSignature0();
}

@Patch(ClassLoader.class)
abstract class ClassLoaderAccess {
    @Alias static volatile ClassLoader scl;
    @Alias int vmLoader;
}

@Patch(Field.class)
final class FieldAccess {
    @Alias
    FieldAccess(Class<?> owner, String name, Class<?> type, int modifiers, boolean trustedFinal, int slot,
            String signature, byte[] annotations) {}
}

@Patch(Method.class)
final class MethodAccess {
    @Alias
    MethodAccess(Class<?> owner, String name, Class<?>[] parameterTypes, Class<?> returnType, Class<?>[] exceptionTypes,
            int modifiers, int slot, String signature, byte[] annotations, byte[] parameterAnnotations,
            byte[] defaultValue) {}
}

@Patch(Constructor.class)
final class ConstructorAccess {
    @Alias int slot;

    @Alias
    ConstructorAccess(Class<?> owner, Class<?>[] parameterTypes, Class<?>[] exceptionTypes, int modifiers, int slot,
            String signature, byte[] annotations, byte[] parameterAnnotations) {}
}

@Patch(Parameter.class)
final class ParameterAccess {
    @Alias
    ParameterAccess(String name, int modifiers, Executable executable, int index) {}
}

@Patch(RecordComponent.class)
final class RecordComponentAccess {
    @Alias Class<?> clazz;
    @Alias String name;
    @Alias Class<?> type;
    @Alias Method accessor;
    @Alias String signature;
    @Alias byte[] annotations;

    @Alias
    RecordComponentAccess() {}
}

@Patch(Thread.class)
class ThreadAccess {
    @Alias volatile long eetop;
    @Alias volatile int threadStatus;
    @Alias volatile boolean interrupted;
    @Alias boolean daemon;
    @Alias boolean hasPermit;
    @Alias boolean isParked;
    @Alias boolean wokenByInterrupt;

    @Alias
    ThreadAccess(ThreadGroup group, String name, boolean daemon) {}

    @Alias
    native void exit();
}

@Patch(ThreadGroup.class)
class ThreadGroupAccess {
    @Alias
    ThreadGroupAccess() {}
}

@Patch(Reference.class)
abstract class ReferenceAccess {
    @Alias volatile ReferenceQueue<?> queue;
}

@Patch(ReferenceQueue.class)
class ReferenceQueueAccess {
    @Alias
    native boolean enqueue(Reference<?> reference);
}

@Patch(System.class)
final class SystemAccess {
    @Alias static String lineSeparator;

    @Alias
    static native void initPhase1();
}

@Patch(name = "java.lang.Shutdown")
final class ShutdownAccess {
    @Alias
    static native void shutdown();

    @Alias
    static native void halt(int status);
}

@Patch(VM.class)
final class VMAccess {
    @Alias static Map<String, String> savedProps;
}

@Patch(name = "java.lang.invoke.DirectHandle")
final class DirectHandleAccess {
    @Alias
    static native Class<?> defineEntry(int kind, Class<?> owner, String name, String descriptor);
}

@Patch(name = "java.lang.invoke.MethodHandle$Entry")
abstract class EntryAccess {
    @Alias
    abstract Object call(Object[] receiverAndArguments) throws Throwable;
}
