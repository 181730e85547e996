package dalvik.system;

import dexheap.android.Memory;
import dexheap.io.PinnedBytes;
import dexheap.vm.References;
import dexheap.vm.Vm;

/** The heap's controls. Those that Android has made do nothing do nothing here. */
public final class VMRuntime {
    private static final VMRuntime INSTANCE = new VMRuntime();

    private VMRuntime() {}

    public static VMRuntime getRuntime() {
        return INSTANCE;
    }

    public void clearGrowthLimit() {
        Memory.clearGrowthLimit();
    }

    public void clampGrowthLimit() {
        Memory.clampGrowthLimit();
    }

    public float getTargetHeapUtilization() {
        return Memory.targetUtilization();
    }

    /** Returns the old value. */
    public float setTargetHeapUtilization(float utilization) {
        if (!(utilization > 0 && utilization < 1)) throw new IllegalArgumentException(utilization + " out of range (0,1)");
        float old = Memory.targetUtilization();
        Memory.setTargetUtilization(utilization);
        return old;
    }

    public long getMinimumHeapSize() {
        return 0;
    }

    public long setMinimumHeapSize(long bytes) {
        return 0;
    }

    public int getTargetSdkVersion() {
        return Memory.targetSdk();
    }

    public String vmLibrary() {
        return Memory.isArt() ? "libart.so" : "libdvm.so";
    }

    public String vmVersion() {
        return Memory.isArt() ? "2.1.0" : "1.6.0";
    }

    public boolean is64Bit() {
        return Memory.isArt();
    }

    public void registerNativeAllocation(long bytes) {
        Memory.allocateNative(requireSize("allocation", bytes));
    }

    public void registerNativeAllocation(int bytes) {
        registerNativeAllocation((long) bytes);
    }

    public void registerNativeFree(long bytes) {
        Memory.freeNative(requireSize("free", bytes));
    }

    public void registerNativeFree(int bytes) {
        registerNativeFree((long) bytes);
    }

    public Object newNonMovableArray(Class<?> component, int length) {
        if (component != byte.class) Vm.unsupported("VMRuntime.newNonMovableArray of anything but bytes");
        return PinnedBytes.allocate(length);
    }

    public void requestConcurrentGC() {
        References.collect();
    }

    public void runFinalizationSync() {
        References.runFinalization();
    }

    private static long requireSize(String what, long bytes) {
        if (bytes < 0) throw new RuntimeException(what + " size negative " + bytes);
        return bytes;
    }
}
