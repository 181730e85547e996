package dalvik.system;

import dexheap.vm.Backtrace;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

public final class VMStack {
    /** This class's method and its caller. */
    private static final int OWN_FRAMES = 2;

    private VMStack() {}

    /** The loader of the caller's caller. */
    public static ClassLoader getCallingClassLoader() {
        List<Class<?>> classes = outerClasses(Backtrace.ofCurrentThread());
        return classes.isEmpty() ? null : classes.get(0).getClassLoader();
    }

    /** The class of the caller's caller's caller. */
    public static Class<?> getStackClass2() {
        List<Class<?>> classes = outerClasses(Backtrace.ofCurrentThread());
        return classes.size() < 2 ? null : classes.get(1);
    }

    /** From the caller's caller outwards. A negative depth has no limit. */
    public static Class<?>[] getClasses(int maxDepth) {
        List<Class<?>> classes = outerClasses(Backtrace.ofCurrentThread());
        int count = maxDepth < 0 ? classes.size() : Math.min(maxDepth, classes.size());
        return classes.subList(0, count).toArray(new Class<?>[0]);
    }

    public static StackTraceElement[] getThreadStackTrace(Thread thread) {
        return thread.isAlive() ? Backtrace.of(thread).elements() : null;
    }

    /** Returns how many were filled. */
    public static int fillStackTraceElements(Thread thread, StackTraceElement[] into) {
        StackTraceElement[] elements = thread.isAlive() ? Backtrace.of(thread).elements() : new StackTraceElement[0];
        int count = Math.min(elements.length, into.length);
        System.arraycopy(elements, 0, into, 0, count);
        return count;
    }

    private static List<Class<?>> outerClasses(Backtrace trace) {
        List<Class<?>> classes = new ArrayList<>();
        for (int depth = OWN_FRAMES; depth < trace.size(); depth++) {
            Class<?> type = trace.classAt(depth);
            if (type != Method.class && type != Constructor.class) classes.add(type);
        }
        return classes;
    }
}
