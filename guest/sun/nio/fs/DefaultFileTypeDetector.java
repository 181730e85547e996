package sun.nio.fs;

import java.nio.file.Path;
import java.nio.file.spi.FileTypeDetector;

public final class DefaultFileTypeDetector {
    private DefaultFileTypeDetector() {}

    /** The base class goes by the file name's extension. */
    public static FileTypeDetector create() {
        return new AbstractFileTypeDetector() {
            @Override
            protected String implProbeContentType(Path file) {
                return null;
            }
        };
    }
}
