package dexheap.android;

import android.app.Instrumentation;
import android.os.Bundle;
import java.lang.reflect.InvocationTargetException;
import java.util.List;

/** Reaches JUnit by reflection, since it is on the user's class path. */
public final class Tests {
    private static final String[] REGISTRIES = {
        "androidx.test.platform.app.InstrumentationRegistry",
        "androidx.test.InstrumentationRegistry",
        "android.support.test.InstrumentationRegistry",
    };

    private Tests() {}

    /** Does for AndroidX Test what its runner does on a phone before the first test. */
    public static void prepare() throws ReflectiveOperationException {
        Instrumentation instrumentation = new Instrumentation();
        for (String name : REGISTRIES) {
            try {
                load(name).getMethod("registerInstance", Instrumentation.class, Bundle.class)
                        .invoke(null, instrumentation, new Bundle());
            } catch (ClassNotFoundException absent) {
                // Plain JUnit tests need none of them.
            }
        }
    }

    /** Runs a class, or with a second argument one of its methods, and throws the first failure. */
    public static void main(String[] arguments) throws Throwable {
        prepare();
        Class<?> requests = load("org.junit.runner.Request");
        Class<?> core = load("org.junit.runner.JUnitCore");
        Object request = arguments.length > 1
                ? requests.getMethod("method", Class.class, String.class).invoke(null, load(arguments[0]), arguments[1])
                : requests.getMethod("aClass", Class.class).invoke(null, load(arguments[0]));
        try {
            Object result = core.getMethod("run", requests).invoke(core.getConstructor().newInstance(), request);
            for (Object failure : (List<?>) result.getClass().getMethod("getFailures").invoke(result)) {
                throw (Throwable) failure.getClass().getMethod("getException").invoke(failure);
            }
        } catch (InvocationTargetException failure) {
            throw failure.getCause();
        }
        // As under any runner, threads that a test has left behind do not keep the process alive.
        System.exit(0);
    }

    private static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, ClassLoader.getSystemClassLoader());
    }
}
