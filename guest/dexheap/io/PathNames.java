package dexheap.io;

/** The spelling of paths, which java.io and java.nio.file share. */
public final class PathNames {
    /** The same directory that the file system starts relative paths from. */
    public static final String WORKING_DIRECTORY = "/data/local/tmp";

    private PathNames() {}

    /** Removes repeated slashes, and a final one. */
    public static String tidy(String path) {
        while (path.contains("//")) path = path.replace("//", "/");
        return path.length() > 1 && path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
    }

    public static String join(String parent, String child) {
        if (child.isEmpty()) return parent;
        if (child.startsWith("/")) return parent.equals("/") ? child : parent + child;
        return parent.equals("/") ? parent + child : parent + '/' + child;
    }

    public static String absolute(String path) {
        return path.startsWith("/") ? path : join(WORKING_DIRECTORY, path);
    }
}
