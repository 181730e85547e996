package android.os;

import dexheap.android.HeapDumps;
import dexheap.android.Memory;
import java.io.IOException;

/** The calls that concern memory. */
public final class Debug {
    private Debug() {}

    /** In kilobytes. Only the heap and registered native memory count: no code, stacks or graphics buffers. */
    public static class MemoryInfo {
        public int dalvikPss;
        public int dalvikPrivateDirty;
        public int dalvikSharedDirty;
        public int nativePss;
        public int nativePrivateDirty;
        public int nativeSharedDirty;
        public int otherPss;
        public int otherPrivateDirty;
        public int otherSharedDirty;

        public int getTotalPss() {
            return dalvikPss + nativePss + otherPss;
        }

        public int getTotalPrivateDirty() {
            return dalvikPrivateDirty + nativePrivateDirty + otherPrivateDirty;
        }

        public int getTotalSharedDirty() {
            return dalvikSharedDirty + nativeSharedDirty + otherSharedDirty;
        }
    }

    public static void getMemoryInfo(MemoryInfo info) {
        info.dalvikPss = info.dalvikPrivateDirty = (int) (Memory.usedHeapBytes() >> 10);
        info.nativePss = info.nativePrivateDirty = (int) (Memory.nativeBytes() >> 10);
    }

    public static long getPss() {
        return Memory.usedHeapBytes() + Memory.nativeBytes() >> 10;
    }

    /** What bitmaps and NativeAllocationRegistry hold. */
    public static long getNativeHeapAllocatedSize() {
        return Memory.nativeBytes();
    }

    public static long getNativeHeapSize() {
        return Memory.nativeBytes();
    }

    /** Native memory is counted, not managed, so it has no holes. */
    public static long getNativeHeapFreeSize() {
        return 0;
    }

    /** Null for a statistic that is not kept, as on Android. */
    public static String getRuntimeStat(String name) {
        return switch (name) {
            case "art.gc.bytes-allocated" -> Long.toString(Memory.allocatedBytes());
            case "art.gc.bytes-freed" -> Long.toString(Memory.freedBytes());
            default -> null;
        };
    }

    public static void dumpHprofData(String path) throws IOException {
        HeapDumps.dump(path);
    }

    public static boolean isDebuggerConnected() {
        return false;
    }

    public static boolean waitingForDebugger() {
        return false;
    }
}
