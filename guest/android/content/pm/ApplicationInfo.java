package android.content.pm;

public class ApplicationInfo extends PackageItemInfo {
    public static final int FLAG_DEBUGGABLE = 1 << 1;
    public static final int FLAG_HAS_CODE = 1 << 2;
    public static final int FLAG_LARGE_HEAP = 1 << 20;

    public String className;
    public String processName;
    public String sourceDir;
    public String publicSourceDir;
    public String[] splitSourceDirs;
    public String dataDir;
    public String nativeLibraryDir;
    public int flags;
    public int uid;
    public int minSdkVersion;
    public int targetSdkVersion;
    public boolean enabled = true;
}
