package dexheap.android;

import android.app.ActivityManager;
import android.content.ComponentCallbacks;
import android.content.ComponentCallbacks2;
import android.os.Build;
import dexheap.vm.References;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the android.* classes know of the device and the process. src/android/natives.ts has the other half. */
public final class Memory {
    private static final List<ComponentCallbacks> CALLBACKS = new CopyOnWriteArrayList<>();

    private static ActivityManager activityManager;
    private static int lastTrimLevel;
    private static boolean wasSystemLow;

    private Memory() {}

    public static synchronized ActivityManager activityManager() {
        if (activityManager == null) activityManager = new ActivityManager();
        return activityManager;
    }

    public static void register(ComponentCallbacks callbacks) {
        CALLBACKS.add(callbacks);
    }

    public static void unregister(ComponentCallbacks callbacks) {
        CALLBACKS.remove(callbacks);
    }

    public static int lastTrimLevel() {
        return lastTrimLevel;
    }

    /** From API 34 only two levels reach an app. */
    public static void trim(int level) {
        boolean isStillSent = level == ComponentCallbacks2.TRIM_MEMORY_UI_HIDDEN
                || level == ComponentCallbacks2.TRIM_MEMORY_BACKGROUND;
        if (Build.VERSION.SDK_INT >= Build.VERSION_CODES.UPSIDE_DOWN_CAKE && !isStillSent) return;
        lastTrimLevel = level;
        for (ComponentCallbacks callbacks : CALLBACKS) {
            if (callbacks instanceof ComponentCallbacks2 trimmable) trimmable.onTrimMemory(level);
        }
        if (level == ComponentCallbacks2.TRIM_MEMORY_COMPLETE) notifyLowMemory();
    }

    /** Native memory has no limit of its own, so it is what can take the whole system below its threshold. */
    public static void allocateNative(long bytes) {
        if (addNativeBytes(bytes)) References.processPending();
        boolean wasLow = wasSystemLow;
        wasSystemLow = isSystemLow();
        if (wasLow || !wasSystemLow || Build.VERSION.SDK_INT >= Build.VERSION_CODES.UPSIDE_DOWN_CAKE) return;
        trim(ComponentCallbacks2.TRIM_MEMORY_RUNNING_CRITICAL);
        notifyLowMemory();
    }

    public static void freeNative(long bytes) {
        addNativeBytes(-bytes);
    }

    public static long usedHeapBytes() {
        Runtime runtime = Runtime.getRuntime();
        return runtime.totalMemory() - runtime.freeMemory();
    }

    private static void notifyLowMemory() {
        for (ComponentCallbacks callbacks : CALLBACKS) callbacks.onLowMemory();
    }

    /** Null if the device has no such property. */
    public static native String property(String key);

    public static native int memoryClass();

    public static native int largeMemoryClass();

    public static native boolean isLowRam();

    public static native boolean isArt();

    public static native int targetSdk();

    public static native float targetUtilization();

    public static native long ramBytes();

    public static native long thresholdBytes();

    public static native void setTargetUtilization(float utilization);

    public static native long allocatedBytes();

    public static native long freedBytes();

    public static native long nativeBytes();

    public static native void clearGrowthLimit();

    public static native void clampGrowthLimit();

    private static native boolean isSystemLow();

    /** Returns whether that caused a collection. */
    private static native boolean addNativeBytes(long bytes);
}
