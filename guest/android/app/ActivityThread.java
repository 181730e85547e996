package android.app;

import dexheap.android.InstalledPackage;

/** Not public on Android, but where code that has no Context goes to find one. */
public final class ActivityThread {
    private static final ActivityThread CURRENT = new ActivityThread();

    /** A plain one: the app's own subclass would start the app. */
    private final Application mInitialApplication = new Application();

    private ActivityThread() {
        mInitialApplication.attach(new ContextImpl(InstalledPackage.app()));
    }

    public static ActivityThread currentActivityThread() {
        return CURRENT;
    }

    public static Application currentApplication() {
        return CURRENT.mInitialApplication;
    }

    public static String currentPackageName() {
        return currentApplication().getPackageName();
    }

    public static String currentProcessName() {
        return currentPackageName();
    }

    public Application getApplication() {
        return mInitialApplication;
    }
}
