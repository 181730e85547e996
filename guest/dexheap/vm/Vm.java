package dexheap.vm;

import dexheap.android.MethodEntry;
import dexheap.io.Startup;
import java.util.Properties;
import jdk.internal.loader.ClassLoaders;
import jdk.internal.misc.VM;

/** The methods that the VM calls to start the library, a program and its threads. */
public final class Vm {
    private static final int BOOTED = 4;
    private static final int EXIT_UNCAUGHT = 1;

    static Thread mainThread;

    private Vm() {}

    /** Runs once, before the boot image is taken. Nothing here may depend on the run. */
    static void boot() {
        ThreadGroup system = Raw.cast(new ThreadGroupAccess());
        mainThread = Threads.createBare(new ThreadGroup(system, "main"), "main", false);
        Threads.adopt(mainThread);
        SystemAccess.initPhase1();
        ClassLoaderAccess.scl = ClassLoaders.appClassLoader();
        mainThread.setContextClassLoader(ClassLoaderAccess.scl);
        References.createDaemons(system);
        VM.initLevel(BOOTED);
    }

    private static void start() {
        Threads.adopt(mainThread);
        Loaders.attachApp(ClassLoaderAccess.scl);
        String[] pairs = userProperties();
        if (pairs.length > 0) applyProperties(pairs);
        Startup.run();
    }

    private static void applyProperties(String[] pairs) {
        Properties properties = System.getProperties();
        for (int i = 0; i < pairs.length; i += 2) {
            properties.put(pairs[i], pairs[i + 1]);
            VMAccess.savedProps.put(pairs[i], pairs[i + 1]);
        }
        SystemAccess.lineSeparator = properties.getProperty("line.separator");
    }

    /** Ends the run once {@code main}, every other thread that is no daemon, and the shutdown hooks have ended. */
    static void main(String className, String[] arguments) {
        start();
        int status = 0;
        try {
            if (className.indexOf('#') >= 0) MethodEntry.call(className, arguments, ClassLoaderAccess.scl);
            else callMain(Classes.forName(className, ClassLoaderAccess.scl), arguments);
        } catch (Throwable uncaught) {
            status = EXIT_UNCAUGHT;
            Threads.reportUncaught(mainThread, uncaught);
        }
        Threads.finish(mainThread);
        Threads.awaitUserThreads();
        ShutdownAccess.shutdown();
        ShutdownAccess.halt(status);
    }

    static void runThread(Thread thread) {
        try {
            thread.run();
        } catch (Throwable uncaught) {
            Threads.reportUncaught(thread, uncaught);
        }
        Threads.finish(thread);
    }

    static Class<?> loadClass(ClassLoader loader, String name) throws ClassNotFoundException {
        return loader.loadClass(name);
    }

    static void referencesPending() {
        References.runQueueDaemon();
    }

    static void awaitFinalizers() {
        References.awaitFinalizers();
    }

    /** Ends the run, naming what Android has and dexheap lacks. It never returns. */
    public static native void unsupported(String feature);

    /** Keys and values, alternating. */
    public static native String[] userProperties();

    private static native void callMain(Class<?> owner, String[] arguments);
}
