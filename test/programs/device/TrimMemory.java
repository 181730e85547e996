// flags: --device phone-xhdpi-1024 --api 33
import android.app.ActivityManager;
import android.app.ActivityThread;
import android.app.Application;
import android.content.ComponentCallbacks2;
import dalvik.system.VMRuntime;

/** Callbacks hear of a trim that is asked for, and of native memory that leaves the whole phone short. */
public class TrimMemory implements ComponentCallbacks2 {
    @Override
    public void onTrimMemory(int level) {
        System.out.println("trim " + level);
    }

    @Override
    public void onLowMemory() {
        System.out.println("low");
    }

    public static void main(String[] args) {
        Application application = ActivityThread.currentApplication();
        ActivityManager manager = (ActivityManager) application.getSystemService("activity");
        TrimMemory callbacks = new TrimMemory();
        application.registerComponentCallbacks(callbacks);
        manager.setProcessMemoryTrimLevel("app", 0, TRIM_MEMORY_BACKGROUND);
        VMRuntime.getRuntime().registerNativeAllocation(100L << 20);
        System.out.println("held 100 MB");
        VMRuntime.getRuntime().registerNativeAllocation(900L << 20);
        application.unregisterComponentCallbacks(callbacks);
        manager.setProcessMemoryTrimLevel("app", 0, TRIM_MEMORY_COMPLETE);
        System.out.println("done");
    }
}
