package android.util;

import dexheap.io.Descriptors;
import dexheap.io.Posix;
import java.io.FileDescriptor;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Writes to standard error in logcat's brief format. */
public final class Log {
    public static final int VERBOSE = 2;
    public static final int DEBUG = 3;
    public static final int INFO = 4;
    public static final int WARN = 5;
    public static final int ERROR = 6;
    public static final int ASSERT = 7;

    /** By priority. */
    private static final String LETTERS = "??VDIWEF";

    private Log() {}

    public static int v(String tag, String message) {
        return println(VERBOSE, tag, message);
    }

    public static int v(String tag, String message, Throwable thrown) {
        return println(VERBOSE, tag, message + '\n' + getStackTraceString(thrown));
    }

    public static int d(String tag, String message) {
        return println(DEBUG, tag, message);
    }

    public static int d(String tag, String message, Throwable thrown) {
        return println(DEBUG, tag, message + '\n' + getStackTraceString(thrown));
    }

    public static int i(String tag, String message) {
        return println(INFO, tag, message);
    }

    public static int i(String tag, String message, Throwable thrown) {
        return println(INFO, tag, message + '\n' + getStackTraceString(thrown));
    }

    public static int w(String tag, String message) {
        return println(WARN, tag, message);
    }

    public static int w(String tag, String message, Throwable thrown) {
        return println(WARN, tag, message + '\n' + getStackTraceString(thrown));
    }

    public static int w(String tag, Throwable thrown) {
        return println(WARN, tag, getStackTraceString(thrown));
    }

    public static int e(String tag, String message) {
        return println(ERROR, tag, message);
    }

    public static int e(String tag, String message, Throwable thrown) {
        return println(ERROR, tag, message + '\n' + getStackTraceString(thrown));
    }

    public static int wtf(String tag, String message) {
        return println(ERROR, tag, message);
    }

    public static int wtf(String tag, String message, Throwable thrown) {
        return println(ERROR, tag, message + '\n' + getStackTraceString(thrown));
    }

    public static int wtf(String tag, Throwable thrown) {
        return println(ERROR, tag, getStackTraceString(thrown));
    }

    /** The threshold is INFO, unless the system property log.tag.TAG names another level. */
    public static boolean isLoggable(String tag, int priority) {
        String level = System.getProperty("log.tag." + tag, "");
        if (level.startsWith("S")) return false;
        int threshold = level.isEmpty() ? -1 : LETTERS.indexOf(level.charAt(0) == 'A' ? 'F' : level.charAt(0));
        return priority >= (threshold < VERBOSE ? INFO : threshold);
    }

    /** As on Android, a failure to resolve a host is not worth a trace. */
    public static String getStackTraceString(Throwable thrown) {
        if (thrown == null) return "";
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnknownHostException) return "";
        }
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }

    /** Bypasses System.err, which the app may have replaced. Returns the number of bytes written. */
    public static int println(int priority, String tag, String message) {
        Objects.requireNonNull(message, "println needs a message");
        char letter = LETTERS.charAt(priority < 0 || priority > ASSERT ? 0 : priority);
        StringBuilder text = new StringBuilder();
        for (String line : message.split("\n")) text.append(letter).append('/').append(tag).append(": ").append(line).append('\n');
        byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);
        return Posix.write(Descriptors.numberOf(FileDescriptor.err), bytes, 0, bytes.length, Posix.CURRENT);
    }
}
