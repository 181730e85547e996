package android.app;

import android.content.Context;
import android.os.Handler;
import android.os.Looper;
import dexheap.android.InstalledPackage;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** What a test without a user interface asks of it. */
public class Instrumentation {
    private Context mInstrContext;

    public Instrumentation() {}

    /** The test APK's. */
    public synchronized Context getContext() {
        if (mInstrContext == null) mInstrContext = new ContextImpl(InstalledPackage.tests());
        return mInstrContext;
    }

    public Context getTargetContext() {
        return ActivityThread.currentApplication().getBaseContext();
    }

    public void runOnMainSync(Runnable task) {
        requireOtherThread();
        try {
            CompletableFuture.runAsync(task, new Handler(Looper.getMainLooper())::post).join();
        } catch (CompletionException failure) {
            if (failure.getCause() instanceof Error error) throw error;
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    public void waitForIdleSync() {
        CompletableFuture<Void> idle = new CompletableFuture<>();
        runOnMainSync(() -> Looper.myQueue().addIdleHandler(() -> !idle.complete(null)));
        idle.join();
    }

    private static void requireOtherThread() {
        if (!Looper.getMainLooper().isCurrentThread()) return;
        throw new RuntimeException("This method can not be called from the main application thread");
    }
}
