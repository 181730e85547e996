package dexheap.io;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.jar.JarFile;
import sun.net.www.ParseUtil;

/**
 * The resources of one loader's own class path; loader 0 is the boot class path. Each entry of a class
 * path has a location, a path in the guest's file system, and its resources have jar URLs below that.
 */
public final class Resources {
    private static final String SCHEME = "file:";
    private static final String SEPARATOR = "!/";

    private Resources() {}

    public static URL find(int vmLoader, String name) {
        String location = locate(vmLoader, name, 0);
        return location == null ? null : urlOf(location, name);
    }

    public static Enumeration<URL> findAll(int vmLoader, String name) {
        List<URL> found = new ArrayList<>();
        for (String location; (location = locate(vmLoader, name, found.size())) != null; ) {
            found.add(urlOf(location, name));
        }
        return Collections.enumeration(found);
    }

    public static InputStream open(int vmLoader, String name) {
        String location = locate(vmLoader, name, 0);
        return location == null ? null : new ByteArrayInputStream(read(location, name));
    }

    /** The locations of the app's class path, as java.class.path spells them. */
    static native String classPath();

    /** Returns null unless the jar URL points into a class path. */
    public static URLConnection connect(URL url) throws MalformedURLException {
        String file = url.getFile();
        int separator = file.indexOf(SEPARATOR);
        if (!file.startsWith(SCHEME) || separator < 0) return null;
        String location = ParseUtil.decode(file.substring(SCHEME.length(), separator));
        return isLocation(location) ? new Connection(url, location) : null;
    }

    private static URL urlOf(String location, String name) {
        try {
            String file = SCHEME + ParseUtil.encodePath(location, false) + SEPARATOR + ParseUtil.encodePath(name, false);
            return new URL("jar", "", file);
        } catch (MalformedURLException e) {
            throw new AssertionError(e);
        }
    }

    /** The location of the class path entry that has the resource, after passing over {@code skip} that do. */
    private static native String locate(int vmLoader, String name, int skip);

    private static native boolean isLocation(String location);

    private static native byte[] read(String location, String name);

    /** Reads through the VM, which has the archive's directory already, so that it is not held twice. */
    private static final class Connection extends JarURLConnection {
        private final String location;
        private byte[] content;

        Connection(URL url, String location) throws MalformedURLException {
            super(url);
            this.location = location;
        }

        @Override
        public void connect() throws IOException {
            if (connected) return;
            if (getEntryName() == null) throw new IOException("no entry name specified");
            content = read(location, getEntryName());
            if (content == null) throw new FileNotFoundException("JAR entry " + getEntryName() + " not found in " + location);
            connected = true;
        }

        @Override
        public InputStream getInputStream() throws IOException {
            connect();
            return new ByteArrayInputStream(content);
        }

        @Override
        public long getContentLengthLong() {
            try {
                connect();
                return content.length;
            } catch (IOException e) {
                return -1;
            }
        }

        @Override
        public String getContentType() {
            String type = getEntryName() == null ? "x-java/jar" : guessContentTypeFromName(getEntryName());
            return type == null ? "content/unknown" : type;
        }

        @Override
        public JarFile getJarFile() throws IOException {
            return new JarFile(location);
        }
    }
}
