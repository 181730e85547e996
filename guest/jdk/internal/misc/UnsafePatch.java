package jdk.internal.misc;

import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.ArrayMemory;
import dexheap.vm.Classes;
import dexheap.vm.Members;
import dexheap.vm.NativeMemory;
import dexheap.vm.Raw;
import dexheap.vm.Threads;
import java.lang.reflect.Field;

/** All of Unsafe but its loads and stores. A static field's base is null and its offset an address. */
@Patch(Unsafe.class)
final class UnsafePatch {
    @Replace
    private static void registerNatives() {}

    @Replace
    private long objectFieldOffset0(Field field) {
        return Members.offsetOf(field);
    }

    @Replace
    private long objectFieldOffset1(Class<?> owner, String name) {
        return Members.offsetOfNamed(owner, name);
    }

    @Replace
    private long staticFieldOffset0(Field field) {
        return Members.offsetOf(field);
    }

    @Replace
    private Object staticFieldBase0(Field field) {
        return null;
    }

    @Replace
    private int arrayBaseOffset0(Class<?> arrayType) {
        return ArrayMemory.dataOffset(elementShiftOf(arrayType));
    }

    @Replace
    private int arrayIndexScale0(Class<?> arrayType) {
        return 1 << elementShiftOf(arrayType);
    }

    private static int elementShiftOf(Class<?> arrayType) {
        if (!arrayType.isArray()) throw new IllegalArgumentException("Valid for array classes only");
        return Raw.elementShiftOf(Classes.recordOf(arrayType));
    }

    @Replace
    private boolean shouldBeInitialized0(Class<?> type) {
        return !Classes.isInitialized(type);
    }

    @Replace
    private void ensureClassInitialized0(Class<?> type) {
        Classes.ensureInitialized(type);
    }

    @Replace
    public Object allocateInstance(Class<?> type) throws InstantiationException {
        return type == String.class ? new String() : Classes.allocate(type);
    }

    @Replace
    public void throwException(Throwable throwable) throws Throwable {
        throw throwable;
    }

    @Replace
    public void park(boolean isDeadline, long time) {
        Threads.park(isDeadline, time);
    }

    @Replace
    public void unpark(Object thread) {
        Threads.unpark((Thread) thread);
    }

    @Replace
    private long allocateMemory0(long bytes) {
        return NativeMemory.allocate(bytes);
    }

    @Replace
    private long reallocateMemory0(long address, long bytes) {
        return NativeMemory.reallocate(address, bytes);
    }

    @Replace
    private void freeMemory0(long address) {
        NativeMemory.free(address);
    }

    @Replace
    private void setMemory0(Object base, long offset, long bytes, byte value) {
        Raw.fill(base, (int) offset, (int) bytes, value);
    }

    @Replace
    private void copyMemory0(Object from, long fromOffset, Object to, long toOffset, long bytes) {
        Raw.copy(from, (int) fromOffset, to, (int) toOffset, (int) bytes);
    }

    /** Copies first and swaps in place, since the ranges may overlap. */
    @Replace
    private void copySwapMemory0(Object from, long fromOffset, Object to, long toOffset, long bytes, long elementBytes) {
        copyMemory0(from, fromOffset, to, toOffset, bytes);
        int end = (int) (toOffset + bytes);
        for (int at = (int) toOffset; at < end; at += (int) elementBytes) {
            if (elementBytes == 2) Raw.putChar(to, at, Character.reverseBytes(Raw.getChar(to, at)));
            else if (elementBytes == 4) Raw.putInt(to, at, Integer.reverseBytes(Raw.getInt(to, at)));
            else Raw.putLong(to, at, Long.reverseBytes(Raw.getLong(to, at)));
        }
    }

    /** -1 says that the load average cannot be had. */
    @Replace
    private int getLoadAverage0(double[] averages, int count) {
        return -1;
    }
}

@Patch(ScopedMemoryAccess.class)
class ScopedMemoryAccessPatch {
    @Replace
    private static void registerNatives() {}
}
