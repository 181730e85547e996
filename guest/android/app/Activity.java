package android.app;

import android.view.ContextThemeWrapper;

/** Has no window and no life cycle. It is here so that the helper methods of its subclasses can be called. */
public class Activity extends ContextThemeWrapper {
    public Activity() {}

    public final Application getApplication() {
        return ActivityThread.currentApplication();
    }
}
