package java.lang;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** A guest's environment is empty. */
final class ProcessEnvironment {
    static final int MIN_NAME_LENGTH = 0;

    private ProcessEnvironment() {}

    static String getenv(String name) {
        return getenv().get(Objects.requireNonNull(name));
    }

    static Map<String, String> getenv() {
        return Collections.emptyMap();
    }

    static Map<String, String> environment() {
        return new HashMap<>();
    }

    static Map<String, String> emptyEnvironment(int capacity) {
        return new HashMap<>();
    }
}
