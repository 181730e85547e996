package dexheap.android;

import android.content.pm.ApplicationInfo;
import android.content.pm.PackageInfo;
import android.content.pm.PackageManager;
import android.content.pm.Signature;
import android.content.pm.SigningInfo;
import android.os.Build;
import android.os.Bundle;
import android.os.Process;
import dexheap.vm.Vm;
import java.io.IOException;
import java.io.InputStream;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import sun.security.pkcs.PKCS7;

/** A package's base APK and its splits. src/android/app has the other half, which answers in JSON. */
public final class InstalledPackage {
    private static final List<InstalledPackage> ALL = new ArrayList<>();

    static {
        for (int index = 0; describe(index) != null; index++) ALL.add(new InstalledPackage(index));
    }

    public final ApplicationInfo applicationInfo;
    private final int index;
    private final JSONObject facts;

    private InstalledPackage(int index) {
        this.index = index;
        facts = parse(describe(index)).optJSONObject(0);
        applicationInfo = applicationInfo(0);
    }

    public static InstalledPackage app() {
        return ALL.get(0);
    }

    /** The app itself, if there is no test APK. */
    public static InstalledPackage tests() {
        return ALL.stream().filter(each -> each.facts.optBoolean("isTest")).findFirst().orElse(app());
    }

    public static InstalledPackage named(String name) throws PackageManager.NameNotFoundException {
        for (InstalledPackage each : ALL) {
            if (each.applicationInfo.packageName.equals(name)) return each;
        }
        throw new PackageManager.NameNotFoundException(name);
    }

    public ApplicationInfo applicationInfo(int flags) {
        ApplicationInfo info = new ApplicationInfo();
        info.packageName = info.processName = facts.optString("packageName");
        info.name = info.className = facts.optString("className", null);
        info.nonLocalizedLabel = facts.optString("label", null);
        info.sourceDir = info.publicSourceDir = facts.optString("path");
        info.splitSourceDirs = stringsOf("splitPaths");
        info.dataDir = "/data/user/0/" + info.packageName;
        info.nativeLibraryDir = "/data/app/lib/arm64";
        info.uid = Process.myUid();
        info.minSdkVersion = facts.optInt("minSdk", 1);
        info.targetSdkVersion = facts.optInt("targetSdk", Build.VERSION.SDK_INT);
        info.flags = ApplicationInfo.FLAG_HAS_CODE
                | (facts.optBoolean("debuggable") ? ApplicationInfo.FLAG_DEBUGGABLE : 0)
                | (facts.optBoolean("largeHeap") ? ApplicationInfo.FLAG_LARGE_HEAP : 0);
        if ((flags & PackageManager.GET_META_DATA) != 0) info.metaData = metaData();
        return info;
    }

    public PackageInfo packageInfo(int flags) {
        PackageInfo info = new PackageInfo();
        info.applicationInfo = applicationInfo(flags);
        info.packageName = applicationInfo.packageName;
        info.versionCode = facts.optInt("versionCode");
        info.versionName = facts.optString("versionName", null);
        if ((flags & PackageManager.GET_PERMISSIONS) != 0) info.requestedPermissions = stringsOf("permissions");
        if ((flags & PackageManager.GET_SIGNATURES) != 0) info.signatures = signatures();
        if ((flags & PackageManager.GET_SIGNING_CERTIFICATES) != 0) info.signingInfo = new SigningInfo(signatures());
        return info;
    }

    /** Null if there are none, as in Android's records. */
    private String[] stringsOf(String key) {
        JSONArray items = facts.optJSONArray(key);
        String[] strings = new String[items.length()];
        for (int i = 0; i < strings.length; i++) strings[i] = items.optString(i);
        return strings.length == 0 ? null : strings;
    }

    private Bundle metaData() {
        JSONObject values = facts.optJSONObject("metaData");
        Bundle bundle = new Bundle();
        for (Iterator<String> keys = values.keys(); keys.hasNext(); ) {
            String key = keys.next();
            if (values.opt(key) instanceof Boolean flag) bundle.putBoolean(key, flag);
            else if (values.opt(key) instanceof Integer number) bundle.putInt(key, number);
            else bundle.putString(key, values.optString(key));
        }
        return bundle.isEmpty() ? null : bundle;
    }

    /** From the signing block or, failing that, the jar signature. They are read, not verified. */
    private Signature[] signatures() {
        List<Signature> found = new ArrayList<>();
        for (byte[] certificate : blockCertificates(index)) found.add(new Signature(certificate));
        for (String name : found.isEmpty() ? list("META-INF/") : new String[0]) {
            if (!name.matches(".*\\.(RSA|DSA|EC)")) continue;
            try {
                PKCS7 block = new PKCS7(open("META-INF/" + name).readAllBytes());
                X509Certificate signer = block.getSignerInfos()[0].getCertificate(block);
                found.add(new Signature(signer.getEncoded()));
            } catch (IOException | CertificateException damaged) {
                Vm.unsupported("the damaged signature META-INF/" + name);
            }
        }
        if (found.isEmpty()) Vm.unsupported("the signatures of " + applicationInfo.sourceDir + ", which is not signed");
        return found.toArray(new Signature[0]);
    }

    /** Null if there is no such file. Its bytes stay outside the heap, as an asset's do. */
    public InputStream open(String path) {
        int handle = openEntry(index, path);
        return handle < 0 ? null : new EntryStream(handle);
    }

    public String[] list(String directory) {
        return listEntries(index, directory);
    }

    /** A String, an Integer, a Boolean or a JSONArray of them; null if there is none. */
    public Object resource(int id) {
        JSONArray answer = parse(resolve(index, id, Locale.getDefault().getLanguage(), Locale.getDefault().getCountry()));
        return answer.isNull(0) ? null : answer.opt(0);
    }

    /** {@code name} is "type/entry". */
    public int identifier(String name) {
        return findIdentifier(index, name);
    }

    private static JSONArray parse(String json) {
        try {
            return new JSONArray("[" + json + "]");
        } catch (JSONException impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static native String describe(int index);

    private static native String resolve(int index, int id, String language, String country);

    private static native int findIdentifier(int index, String name);

    private static native int openEntry(int index, String path);

    private static native String[] listEntries(int index, String directory);

    private static native byte[][] blockCertificates(int index);
}
