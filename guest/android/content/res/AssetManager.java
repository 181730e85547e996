package android.content.res;

import dexheap.android.InstalledPackage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;

public final class AssetManager implements AutoCloseable {
    public static final int ACCESS_UNKNOWN = 0;
    public static final int ACCESS_RANDOM = 1;
    public static final int ACCESS_STREAMING = 2;
    public static final int ACCESS_BUFFER = 3;

    final InstalledPackage installed;

    public AssetManager(InstalledPackage installed) {
        this.installed = installed;
    }

    public InputStream open(String name) throws IOException {
        InputStream stream = installed.open("assets/" + name);
        if (stream == null) throw new FileNotFoundException(name);
        return stream;
    }

    public InputStream open(String name, int accessMode) throws IOException {
        return open(name);
    }

    /** The names of the files and directories directly inside, sorted. */
    public String[] list(String directory) throws IOException {
        return installed.list(("assets/" + directory + "/").replaceAll("/+", "/"));
    }

    @Override
    public void close() {}
}
