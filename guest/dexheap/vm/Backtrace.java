package dexheap.vm;

/**
 * A captured stack, innermost frame first, without the VM's own frames. It is two ints a frame, a method record
 * and an instruction index; names and lines are looked up only when asked for.
 */
public final class Backtrace {
    private final int[] frames;

    public Backtrace(int[] frames) {
        this.frames = frames;
    }

    /** Starts at the caller's frame. */
    public static Backtrace ofCurrentThread() {
        return of(Raw.currentThread());
    }

    public static Backtrace of(Thread thread) {
        return new Backtrace(captureThread(Threads.idOf(thread), thread == Raw.currentThread()));
    }

    public int size() {
        return frames.length / 2;
    }

    public Class<?> classAt(int depth) {
        return ownerOf(frames[2 * depth]);
    }

    public String descriptorAt(int depth) {
        return descriptorOf(frames[2 * depth]);
    }

    /** The offset into the method's code, in 16-bit units; negative in a native method. */
    public int pcAt(int depth) {
        return pcOf(frames[2 * depth], frames[2 * depth + 1]);
    }

    public StackTraceElement elementAt(int depth) {
        int method = frames[2 * depth];
        int line = lineOf(method, frames[2 * depth + 1]);
        return new StackTraceElement(ownerOf(method).getName(), nameOf(method), fileOf(method), line);
    }

    public StackTraceElement[] elements() {
        StackTraceElement[] elements = new StackTraceElement[size()];
        for (int depth = 0; depth < elements.length; depth++) elements[depth] = elementAt(depth);
        return elements;
    }

    /** Leaves out the frames that are constructing the throwable. Null if the heap has no room for it. */
    public static native int[] captureFor(Throwable throwable);

    private static native int[] captureThread(int id, boolean isCurrent);

    private static native Class<?> ownerOf(int method);

    private static native String nameOf(int method);

    private static native String descriptorOf(int method);

    private static native String fileOf(int method);

    private static native int lineOf(int method, int index);

    private static native int pcOf(int method, int index);
}
