// flags: --device phone-xhdpi-1024 --large-heap --api 33 -Xtarget-sdk-version:33
import android.app.ActivityManager;
import android.os.Debug;
import android.os.SystemProperties;
import dalvik.system.VMRuntime;
import java.lang.ref.WeakReference;
import libcore.util.NativeAllocationRegistry;

public class Queries {
    public static void main(String[] args) {
        ActivityManager manager = new ActivityManager();
        System.out.println(manager.getMemoryClass() + " " + manager.getLargeMemoryClass() + " " + manager.isLowRamDevice());
        System.out.println(Runtime.getRuntime().maxMemory() >> 20);
        System.out.println(SystemProperties.get("dalvik.vm.heapgrowthlimit") + " " + SystemProperties.get("none", "unset"));
        System.out.println(SystemProperties.getInt("ro.build.version.sdk", 0) + " " + VMRuntime.getRuntime().getTargetHeapUtilization());
        ActivityManager.MemoryInfo info = new ActivityManager.MemoryInfo();
        manager.getMemoryInfo(info);
        System.out.println((info.totalMem >> 20) + " " + info.threshold + " " + info.lowMemory);

        WeakReference<Object> weak = weak();
        System.gc();
        System.out.println("after gc alone: " + (weak.get() != null));
        System.runFinalization();
        System.out.println("after runFinalization: " + (weak.get() != null));

        NativeAllocationRegistry registry = NativeAllocationRegistry.createMalloced(null, 1, 10 << 20);
        Runnable free = registry.registerNativeAllocation(manager, 1);
        System.out.println(Debug.getNativeHeapAllocatedSize() >> 20);
        free.run();
        free.run();
        System.out.println(Debug.getNativeHeapAllocatedSize());
        for (int i = 0; i < 1000; i++) registry.registerNativeAllocation(new Object(), 1);
        System.out.println("native growth brought collections: " + (Debug.getNativeHeapAllocatedSize() < 500 << 20));
    }

    static WeakReference<Object> weak() {
        return new WeakReference<>(new Object());
    }
}
