package android.app;

import android.content.ComponentCallbacks2;
import android.content.Context;
import android.content.ContextWrapper;

/** Nothing calls its life cycle. */
public class Application extends ContextWrapper implements ComponentCallbacks2 {
    public Application() {
        super(null);
    }

    final void attach(Context base) {
        attachBaseContext(base);
    }

    public static String getProcessName() {
        return ActivityThread.currentProcessName();
    }

    public void onCreate() {}

    @Override
    public void onLowMemory() {}

    @Override
    public void onTrimMemory(int level) {}
}
