package android.app;

import android.content.Context;
import android.content.SharedPreferences;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageManager;
import android.content.res.AssetManager;
import android.content.res.Resources;
import android.os.Looper;
import dexheap.android.InstalledPackage;
import dexheap.android.Memory;
import dexheap.vm.Vm;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A Context over the APKs of one package. */
final class ContextImpl extends Context {
    private final InstalledPackage installed;
    private final Resources resources;
    private final PackageManager packageManager = new ApplicationPackageManager();
    private final Map<String, SharedPreferences> preferences = new ConcurrentHashMap<>();

    ContextImpl(InstalledPackage installed) {
        this.installed = installed;
        resources = new Resources(new AssetManager(installed));
    }

    private File directory(String name) {
        File directory = new File(getApplicationInfo().dataDir, name);
        directory.mkdirs();
        return directory;
    }

    @Override
    public AssetManager getAssets() {
        return resources.getAssets();
    }

    @Override
    public Resources getResources() {
        return resources;
    }

    @Override
    public PackageManager getPackageManager() {
        return packageManager;
    }

    @Override
    public Looper getMainLooper() {
        return Looper.getMainLooper();
    }

    @Override
    public Context getApplicationContext() {
        return ActivityThread.currentApplication();
    }

    @Override
    public ClassLoader getClassLoader() {
        return ClassLoader.getSystemClassLoader();
    }

    @Override
    public String getPackageName() {
        return getApplicationInfo().packageName;
    }

    @Override
    public ApplicationInfo getApplicationInfo() {
        return installed.applicationInfo;
    }

    @Override
    public String getPackageCodePath() {
        return getApplicationInfo().sourceDir;
    }

    @Override
    public String getPackageResourcePath() {
        return getApplicationInfo().publicSourceDir;
    }

    @Override
    public SharedPreferences getSharedPreferences(String name, int mode) {
        return preferences.computeIfAbsent(
                name, key -> new SharedPreferencesImpl(new File(directory("shared_prefs"), key + ".xml")));
    }

    @Override
    public File getDataDir() {
        return directory("");
    }

    @Override
    public File getFilesDir() {
        return directory("files");
    }

    @Override
    public File getNoBackupFilesDir() {
        return directory("no_backup");
    }

    @Override
    public File getCacheDir() {
        return directory("cache");
    }

    @Override
    public File getCodeCacheDir() {
        return directory("code_cache");
    }

    @Override
    public File getDir(String name, int mode) {
        return directory("app_" + name);
    }

    @Override
    public File getFileStreamPath(String name) {
        if (name.contains("/")) throw new IllegalArgumentException("File " + name + " contains a path separator");
        return new File(getFilesDir(), name);
    }

    @Override
    public FileInputStream openFileInput(String name) throws FileNotFoundException {
        return new FileInputStream(getFileStreamPath(name));
    }

    @Override
    public FileOutputStream openFileOutput(String name, int mode) throws FileNotFoundException {
        return new FileOutputStream(getFileStreamPath(name), (mode & MODE_APPEND) != 0);
    }

    @Override
    public boolean deleteFile(String name) {
        return getFileStreamPath(name).delete();
    }

    @Override
    public String[] fileList() {
        return getFilesDir().list();
    }

    @Override
    public Object getSystemService(String name) {
        if (!ACTIVITY_SERVICE.equals(name)) Vm.unsupported("the system service " + name);
        return Memory.activityManager();
    }

    @Override
    public int checkSelfPermission(String permission) {
        return packageManager.checkPermission(permission, getPackageName());
    }

    @Override
    public int checkCallingOrSelfPermission(String permission) {
        return checkSelfPermission(permission);
    }

    @Override
    public int checkPermission(String permission, int pid, int uid) {
        return checkSelfPermission(permission);
    }
}
