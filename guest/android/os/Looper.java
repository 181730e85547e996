package android.os;

import java.util.concurrent.CompletableFuture;

/**
 * The thread that runs a call or a test has no looper, like an instrumentation thread. Unless the program prepares the
 * main looper itself, that one gets a thread of its own when it is first asked for.
 */
public final class Looper {
    private static final ThreadLocal<Looper> CURRENT = new ThreadLocal<>();
    private static Looper sMainLooper;

    final MessageQueue mQueue;
    final Thread mThread = Thread.currentThread();

    private Looper(boolean quitAllowed) {
        mQueue = new MessageQueue(quitAllowed);
    }

    public static void prepare() {
        prepare(true);
    }

    private static Looper prepare(boolean quitAllowed) {
        if (CURRENT.get() != null) throw new RuntimeException("Only one Looper may be created per thread");
        CURRENT.set(new Looper(quitAllowed));
        return CURRENT.get();
    }

    public static synchronized void prepareMainLooper() {
        if (sMainLooper != null) throw new IllegalStateException("The main Looper has already been prepared.");
        sMainLooper = prepare(false);
    }

    public static synchronized Looper getMainLooper() {
        if (sMainLooper != null) return sMainLooper;
        CompletableFuture<Looper> prepared = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            prepared.complete(prepare(false));
            loop();
        }, "main");
        thread.setDaemon(true);
        thread.start();
        return sMainLooper = prepared.join();
    }

    public static Looper myLooper() {
        return CURRENT.get();
    }

    public static MessageQueue myQueue() {
        return myLooper().mQueue;
    }

    public static void loop() {
        Looper looper = myLooper();
        if (looper == null) throw new RuntimeException("No Looper; Looper.prepare() wasn't called on this thread.");
        while (looper.dispatchNext()) {}
    }

    /** A method of its own, so that no register holds the last message while the next is awaited. */
    private boolean dispatchNext() {
        Message message = mQueue.next();
        if (message == null) return false;
        message.target.dispatchMessage(message);
        message.clear();
        return true;
    }

    public void quit() {
        mQueue.quit(false);
    }

    public void quitSafely() {
        mQueue.quit(true);
    }

    public Thread getThread() {
        return mThread;
    }

    public MessageQueue getQueue() {
        return mQueue;
    }

    public boolean isCurrentThread() {
        return Thread.currentThread() == mThread;
    }

    @Override
    public String toString() {
        return "Looper (" + mThread.getName() + ", tid " + mThread.getId() + ") {"
                + Integer.toHexString(System.identityHashCode(this)) + "}";
    }
}
