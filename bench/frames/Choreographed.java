import android.os.Looper;
import android.view.Choreographer;

/** Takes LIVE-MEGABYTES FRAMES, and draws as an Android app does. */
public final class Choreographed implements Choreographer.FrameCallback {
    private final FrameLog log;
    private long dueNanos;

    private Choreographed(FrameLog log) {
        this.log = log;
    }

    public static void main(String[] args) {
        FrameLog log = new FrameLog(args);
        Looper.prepare();
        new Choreographed(log).requestFrame();
        Looper.loop();
        log.print();
    }

    private void requestFrame() {
        Choreographer choreographer = Choreographer.getInstance();
        // The time that doFrame is given would hide a refresh that was missed.
        dueNanos = FrameLog.nextRefreshNanos(choreographer.getFrameIntervalNanos());
        choreographer.postFrameCallback(this);
    }

    @Override
    public void doFrame(long frameTimeNanos) {
        log.drawFrame(dueNanos);
        if (log.isFull()) Looper.myLooper().quit();
        else requestFrame();
    }
}
