package android.app;

import android.content.ComponentCallbacks2;
import android.content.ContextWrapper;

/** Never started. It is here so that the helper methods of its subclasses can be called. */
public abstract class Service extends ContextWrapper implements ComponentCallbacks2 {
    public Service() {
        super(null);
    }

    public final Application getApplication() {
        return ActivityThread.currentApplication();
    }

    public void onCreate() {}

    @Override
    public void onLowMemory() {}

    @Override
    public void onTrimMemory(int level) {}
}
