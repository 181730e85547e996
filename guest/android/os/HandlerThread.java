package android.os;

import java.util.concurrent.CompletableFuture;

public class HandlerThread extends Thread {
    private final CompletableFuture<Looper> mLooper = new CompletableFuture<>();

    public HandlerThread(String name) {
        super(name);
    }

    /** Green threads have no priorities. */
    public HandlerThread(String name, int priority) {
        super(name);
    }

    protected void onLooperPrepared() {}

    @Override
    public void run() {
        Looper.prepare();
        mLooper.complete(Looper.myLooper());
        onLooperPrepared();
        Looper.loop();
    }

    public Looper getLooper() {
        return isAlive() ? mLooper.join() : null;
    }

    public boolean quit() {
        Looper looper = getLooper();
        if (looper != null) looper.quit();
        return looper != null;
    }

    public boolean quitSafely() {
        Looper looper = getLooper();
        if (looper != null) looper.quitSafely();
        return looper != null;
    }
}
