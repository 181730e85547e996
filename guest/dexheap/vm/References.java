package dexheap.vm;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import jdk.internal.access.SharedSecrets;
import jdk.internal.ref.Cleaner;

/**
 * Acts on what the collector found: enqueues cleared references and runs finalizers. Each job has a daemon, so
 * that a finalizer that blocks cannot hold up the queues. Their Thread objects are in the boot image, because
 * they are first needed when the heap may be full.
 */
public final class References {
    private static final Object FINALIZATION = new Object();
    private static final int STALL_MILLIS = 100;

    private static Thread queueDaemon;
    private static Thread finalizerDaemon;
    private static boolean finalizerStarted;
    private static boolean finalizerBusy;
    private static int finalizedCount;
    private static boolean isCollectionRequested;
    private static boolean justRanFinalization;

    private References() {}

    static void createDaemons(ThreadGroup system) {
        queueDaemon = Threads.createBare(system, "ReferenceQueueDaemon", true);
        finalizerDaemon = new Thread(system, References::runFinalizerDaemon, "FinalizerDaemon");
        finalizerDaemon.setDaemon(true);
    }

    static void runQueueDaemon() {
        Threads.adopt(queueDaemon);
        for (; ; ) {
            try {
                while (processPending()) {}
            } catch (OutOfMemoryError retriedAfterNextCollection) {
                // What is still pending stays with the collector.
            }
            // The VM wakes this thread after each collection that finds work.
            Threads.block(Threads.FOREVER);
        }
    }

    /** Returns whether there was a cleared reference. */
    public static boolean processPending() {
        if (hasFinalizable()) wakeFinalizer();
        boolean found = false;
        for (Reference<?> cleared; (cleared = takeCleared()) != null; found = true) {
            if (cleared instanceof Cleaner cleaner) {
                cleaner.clean();
            } else {
                ReferenceQueue<?> queue = Raw.<ReferenceAccess>cast(cleared).queue;
                if (queue != null) Raw.<ReferenceQueueAccess>cast(queue).enqueue(cleared);
            }
        }
        return found;
    }

    private static void wakeFinalizer() {
        synchronized (FINALIZATION) {
            if (!finalizerStarted) finalizerDaemon.start();
            finalizerStarted = true;
            finalizerBusy = true;
            FINALIZATION.notifyAll();
        }
    }

    private static void runFinalizerDaemon() {
        for (; ; ) {
            while (finalizeNext()) {}
            synchronized (FINALIZATION) {
                finalizerBusy = hasFinalizable();
                FINALIZATION.notifyAll();
                while (!finalizerBusy) Threads.waitOn(FINALIZATION, Threads.FOREVER);
            }
        }
    }

    /** A method of its own, so that no register keeps the object alive afterwards. */
    private static boolean finalizeNext() {
        Object object = takeFinalizable();
        if (object == null) return false;
        try {
            SharedSecrets.getJavaLangAccess().invokeFinalize(object);
        } catch (Throwable ignored) {
            // As JLS 12.6 requires.
        }
        finalizedCount++;
        return true;
    }

    /** Waits until every object that has been found unreachable is finalized. */
    public static void runFinalization() {
        processPending();
        if (Raw.currentThread() == finalizerDaemon) return;
        synchronized (FINALIZATION) {
            while (finalizerBusy) Threads.waitOn(FINALIZATION, Threads.FOREVER);
        }
    }

    /**
     * As {@link #runFinalization}, for a thread that is out of memory. It gives up when the finalizers stall,
     * because one may be waiting for a lock that this thread holds.
     */
    static void awaitFinalizers() {
        if (Raw.currentThread() == finalizerDaemon || Raw.currentThread() == queueDaemon) return;
        wakeFinalizer();
        synchronized (FINALIZATION) {
            int countBefore;
            do {
                countBefore = finalizedCount;
                Threads.waitOn(FINALIZATION, STALL_MILLIS);
            } while (finalizerBusy && finalizedCount != countBefore);
        }
    }

    /** References are on their queues by the time that this returns. */
    public static void collect() {
        collectGarbage();
        processPending();
        // Time slices count calls, so a thread that collects in a loop would otherwise starve the others.
        Thread.yield();
    }

    /** {@code System.gc}. On ART, for an app that targets API 34 or less, it waits for a call of the next method. */
    public static void requestCollection() {
        boolean collectsNow = justRanFinalization || !defersSystemGc();
        justRanFinalization = false;
        isCollectionRequested = !collectsNow;
        if (collectsNow) collect();
    }

    /** {@code System.runFinalization}. */
    public static void requestFinalization() {
        if (isCollectionRequested) collect();
        isCollectionRequested = false;
        runFinalization();
        justRanFinalization = true;
    }

    private static native boolean defersSystemGc();

    private static native void collectGarbage();

    private static native Reference<?> takeCleared();

    private static native Object takeFinalizable();

    private static native boolean hasFinalizable();
}
