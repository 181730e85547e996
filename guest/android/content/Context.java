package android.content;

import android.content.pm.ApplicationInfo;
import android.content.pm.PackageManager;
import android.content.res.AssetManager;
import android.content.res.Resources;
import android.os.Handler;
import android.os.Looper;
import dexheap.android.Memory;
import dexheap.vm.Vm;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.util.concurrent.Executor;

public abstract class Context {
    public static final int MODE_PRIVATE = 0;
    public static final int MODE_APPEND = 0x8000;
    public static final String ACTIVITY_SERVICE = "activity";

    public abstract AssetManager getAssets();

    public abstract Resources getResources();

    public abstract PackageManager getPackageManager();

    public abstract Looper getMainLooper();

    public abstract Context getApplicationContext();

    public abstract ClassLoader getClassLoader();

    public abstract String getPackageName();

    public abstract ApplicationInfo getApplicationInfo();

    public abstract String getPackageCodePath();

    public abstract String getPackageResourcePath();

    public abstract SharedPreferences getSharedPreferences(String name, int mode);

    public abstract File getDataDir();

    public abstract File getFilesDir();

    public abstract File getNoBackupFilesDir();

    public abstract File getCacheDir();

    public abstract File getCodeCacheDir();

    public abstract File getDir(String name, int mode);

    public abstract File getFileStreamPath(String name);

    public abstract FileInputStream openFileInput(String name) throws FileNotFoundException;

    public abstract FileOutputStream openFileOutput(String name, int mode) throws FileNotFoundException;

    public abstract boolean deleteFile(String name);

    public abstract String[] fileList();

    public abstract Object getSystemService(String name);

    public abstract int checkSelfPermission(String permission);

    public abstract int checkCallingOrSelfPermission(String permission);

    public abstract int checkPermission(String permission, int pid, int uid);

    public final String getString(int id) {
        return getResources().getString(id);
    }

    public final String getString(int id, Object... arguments) {
        return getResources().getString(id, arguments);
    }

    public final CharSequence getText(int id) {
        return getResources().getText(id);
    }

    public final <T> T getSystemService(Class<T> type) {
        if (!type.isInstance(Memory.activityManager())) Vm.unsupported("the system service " + type.getName());
        return type.cast(getSystemService(ACTIVITY_SERVICE));
    }

    public Executor getMainExecutor() {
        return new Handler(getMainLooper())::post;
    }

    public void registerComponentCallbacks(ComponentCallbacks callbacks) {
        Memory.register(callbacks);
    }

    public void unregisterComponentCallbacks(ComponentCallbacks callbacks) {
        Memory.unregister(callbacks);
    }
}
