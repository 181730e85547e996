package android.view;

import android.os.Handler;
import android.os.Looper;
import android.os.SystemClock;
import android.util.Log;
import dexheap.android.Frames;
import java.util.ArrayList;
import java.util.List;

/** The display refreshes at each multiple of the frame interval on the clock of {@link System#nanoTime}. */
public final class Choreographer {
    public interface FrameCallback {
        void doFrame(long frameTimeNanos);
    }

    private record Pending(FrameCallback action, long dueMillis) {}

    private static final ThreadLocal<Choreographer> CURRENT = new ThreadLocal<>();
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final long NEVER = Long.MAX_VALUE;
    private static final long MAX_DELAY_MILLIS = NEVER / NANOS_PER_MILLI / 2;
    private static final int SKIPPED_FRAMES_WORTH_A_WARNING = 30;

    private final long mFrameIntervalNanos = Frames.intervalNanos();
    private final Handler mHandler;
    private final Runnable mFrame = this::doFrame;
    /** In the order of their due times. */
    private final ArrayList<Pending> mCallbacks = new ArrayList<>();
    /** The refresh for which {@link #mFrame} is in the looper's queue. */
    private long mScheduledNanos = NEVER;

    private Choreographer(Looper looper) {
        mHandler = Handler.createAsync(looper);
        looper.getQueue().offerIdleTime();
    }

    public static Choreographer getInstance() {
        if (CURRENT.get() != null) return CURRENT.get();
        if (Looper.myLooper() == null) throw new IllegalStateException("The current thread must have a looper!");
        CURRENT.set(new Choreographer(Looper.myLooper()));
        return CURRENT.get();
    }

    public long getFrameIntervalNanos() {
        return mFrameIntervalNanos;
    }

    public void postFrameCallback(FrameCallback callback) {
        postFrameCallbackDelayed(callback, 0);
    }

    public synchronized void postFrameCallbackDelayed(FrameCallback callback, long delayMillis) {
        requireCallback(callback);
        long dueMillis = SystemClock.uptimeMillis() + Math.min(Math.max(0, delayMillis), MAX_DELAY_MILLIS);
        int place = mCallbacks.size();
        while (place > 0 && mCallbacks.get(place - 1).dueMillis > dueMillis) place--;
        mCallbacks.add(place, new Pending(callback, dueMillis));
        scheduleFrame();
    }

    public synchronized void removeFrameCallback(FrameCallback callback) {
        requireCallback(callback);
        mCallbacks.removeIf(pending -> pending.action == callback);
    }

    private static void requireCallback(FrameCallback callback) {
        if (callback == null) throw new IllegalArgumentException("callback must not be null");
    }

    private void scheduleFrame() {
        if (mCallbacks.isEmpty()) return;
        long dueNanos = Math.max(System.nanoTime(), mCallbacks.get(0).dueMillis * NANOS_PER_MILLI);
        long refreshNanos = (dueNanos / mFrameIntervalNanos + 1) * mFrameIntervalNanos;
        if (refreshNanos >= mScheduledNanos) return;
        if (mScheduledNanos != NEVER) mHandler.removeCallbacks(mFrame);
        mScheduledNanos = refreshNanos;
        // A looper counts in milliseconds, and no frame may come before its refresh.
        mHandler.postAtTime(mFrame, (refreshNanos + NANOS_PER_MILLI - 1) / NANOS_PER_MILLI);
    }

    /** A frame that starts late takes the time of the latest refresh. What its callbacks post waits for the next. */
    private void doFrame() {
        long wantedNanos;
        List<Pending> due;
        synchronized (this) {
            wantedNanos = mScheduledNanos;
            mScheduledNanos = NEVER;
            due = takeDueCallbacks();
            scheduleFrame();
        }
        if (due.isEmpty()) return;
        long nowNanos = System.nanoTime();
        long frameTimeNanos = nowNanos - nowNanos % mFrameIntervalNanos;
        wantedNanos = Math.min(wantedNanos, frameTimeNanos);
        long skipped = (frameTimeNanos - wantedNanos) / mFrameIntervalNanos;
        if (skipped >= SKIPPED_FRAMES_WORTH_A_WARNING) {
            Log.i("Choreographer", "Skipped " + skipped + " frames!  The application may be doing too much work on its main thread.");
        }
        Frames.begin(nowNanos - wantedNanos);
        try {
            for (Pending pending : due) pending.action.doFrame(frameTimeNanos);
        } finally {
            Frames.end();
        }
    }

    private List<Pending> takeDueCallbacks() {
        long nowMillis = SystemClock.uptimeMillis();
        int count = 0;
        while (count < mCallbacks.size() && mCallbacks.get(count).dueMillis <= nowMillis) count++;
        List<Pending> due = new ArrayList<>(mCallbacks.subList(0, count));
        mCallbacks.subList(0, count).clear();
        return due;
    }
}
