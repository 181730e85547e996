package dexheap.isolate;

import java.util.List;
import java.util.Locale;

/** How an isolate ended. */
public final class Exit {
    public enum Reason {
        RETURNED,
        /** By {@code System.exit}, which ends only the isolate that calls it. */
        EXITED,
        THREW,
        OUT_OF_MEMORY,
        KILLED
    }

    private final String name;
    private final Reason reason;
    private final int code;
    private final String error;
    private final String stackTrace;

    /** The fields are those of IsolateExit in src/isolates/protocol.ts. */
    Exit(String name, List<?> fields) {
        this.name = name;
        reason = Reason.valueOf(((String) fields.get(0)).toUpperCase(Locale.ROOT).replace('-', '_'));
        code = (Integer) fields.get(1);
        error = (String) fields.get(2);
        stackTrace = (String) fields.get(3);
    }

    /** The isolate's. */
    public String name() {
        return name;
    }

    public Reason reason() {
        return reason;
    }

    /** 0 if it returned, 1 if it threw, 137 if it was killed, or what it gave to {@code System.exit}. */
    public int code() {
        return code;
    }

    /** The class and message of what it threw, or null. */
    public String error() {
        return error;
    }

    /** What {@code printStackTrace} would print of that, or null. */
    public String stackTrace() {
        return stackTrace;
    }

    @Override
    public String toString() {
        if (error != null) return name + " threw " + error;
        if (reason == Reason.EXITED) return name + " exited with code " + code;
        return name + (reason == Reason.KILLED ? " was killed" : " returned");
    }
}
