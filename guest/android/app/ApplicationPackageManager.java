package android.app;

import android.content.pm.ApplicationInfo;
import android.content.pm.PackageInfo;
import android.content.pm.PackageManager;
import dexheap.android.InstalledPackage;
import java.util.List;

/** Knows the packages on the class path, and no others. */
final class ApplicationPackageManager extends PackageManager {
    @Override
    public PackageInfo getPackageInfo(String packageName, int flags) throws NameNotFoundException {
        return InstalledPackage.named(packageName).packageInfo(flags);
    }

    @Override
    public ApplicationInfo getApplicationInfo(String packageName, int flags) throws NameNotFoundException {
        return InstalledPackage.named(packageName).applicationInfo(flags);
    }

    @Override
    public CharSequence getApplicationLabel(ApplicationInfo info) {
        return info.loadLabel(this);
    }

    /** Null, as for an app that adb installed. */
    @Override
    public String getInstallerPackageName(String packageName) {
        return null;
    }

    /** Whatever the manifest asks for has been granted. */
    @Override
    public int checkPermission(String permission, String packageName) {
        try {
            String[] requested = getPackageInfo(packageName, GET_PERMISSIONS).requestedPermissions;
            return requested != null && List.of(requested).contains(permission) ? PERMISSION_GRANTED : PERMISSION_DENIED;
        } catch (NameNotFoundException unknown) {
            return PERMISSION_DENIED;
        }
    }
}
