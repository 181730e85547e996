package java.lang;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Holds only the variables that the user granted. */
final class ProcessEnvironment {
    static final int MIN_NAME_LENGTH = 0;

    private ProcessEnvironment() {}

    static String getenv(String name) {
        return getenv().get(Objects.requireNonNull(name));
    }

    static Map<String, String> getenv() {
        return Collections.unmodifiableMap(environment());
    }

    static Map<String, String> environment() {
        Map<String, String> variables = new HashMap<>();
        String[] pairs = granted();
        for (int i = 0; i < pairs.length; i += 2) variables.put(pairs[i], pairs[i + 1]);
        return variables;
    }

    /** Names and values, alternating. */
    private static native String[] granted();

    static Map<String, String> emptyEnvironment(int capacity) {
        return new HashMap<>();
    }
}
