package android.app;

import android.os.Debug;
import dexheap.android.Memory;

/** The memory queries. This process is taken to be the only one that uses the device's RAM. */
public class ActivityManager {
    public static class MemoryInfo {
        public long advertisedMem;
        public long availMem;
        public long totalMem;
        public long threshold;
        public boolean lowMemory;
    }

    public static class RunningAppProcessInfo {
        public static final int IMPORTANCE_FOREGROUND = 100;

        public int importance;
        public int lastTrimLevel;
    }

    public static int staticGetMemoryClass() {
        return Memory.memoryClass();
    }

    public static int staticGetLargeMemoryClass() {
        return Memory.largeMemoryClass();
    }

    public static boolean isLowRamDeviceStatic() {
        return Memory.isLowRam();
    }

    public static void getMyMemoryState(RunningAppProcessInfo state) {
        state.importance = RunningAppProcessInfo.IMPORTANCE_FOREGROUND;
        state.lastTrimLevel = Memory.lastTrimLevel();
    }

    public int getMemoryClass() {
        return Memory.memoryClass();
    }

    public int getLargeMemoryClass() {
        return Memory.largeMemoryClass();
    }

    public boolean isLowRamDevice() {
        return Memory.isLowRam();
    }

    public void getMemoryInfo(MemoryInfo info) {
        info.advertisedMem = info.totalMem = Memory.ramBytes();
        info.availMem = Math.max(0, info.totalMem - Memory.usedHeapBytes() - Debug.getNativeHeapAllocatedSize());
        info.threshold = Memory.thresholdBytes();
        info.lowMemory = info.availMem < info.threshold;
    }

    /** What {@code adb shell am send-trim-memory} calls. The callbacks have run when it returns. */
    public boolean setProcessMemoryTrimLevel(String process, int userId, int level) {
        Memory.trim(level);
        return true;
    }
}
