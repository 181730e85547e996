// flags: --seed 1 --refresh-rate 120
import android.os.Handler;
import android.os.HandlerThread;
import android.os.Looper;
import android.os.SystemClock;
import android.view.Choreographer;
import android.view.Choreographer.FrameCallback;

public class Vsync {
    static final long INTERVAL_NANOS = 8_333_333;
    static long firstNanos;

    static FrameCallback showing(String name, Runnable then) {
        return nanos -> {
            if (firstNanos == 0) firstNanos = nanos;
            boolean isOnTime = nanos % INTERVAL_NANOS == 0 && nanos <= System.nanoTime();
            System.out.println(name + " at refresh " + (nanos - firstNanos) / INTERVAL_NANOS + " " + isOnTime);
            if (then != null) then.run();
        };
    }

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        attempt(Choreographer::getInstance);
        Looper.prepare();
        Choreographer choreographer = Choreographer.getInstance();
        System.out.println(choreographer == Choreographer.getInstance());
        attempt(() -> choreographer.postFrameCallback(null));

        FrameCallback removed = showing("removed", null);
        FrameCallback afterJank = showing("after a slow frame", () -> {
            choreographer.postFrameCallbackDelayed(showing("delayed", () -> fromAnotherThread(choreographer)), 100);
            choreographer.postFrameCallback(showing("before the delayed one", null));
        });
        FrameCallback slow = showing("posted in a frame", () -> {
            choreographer.postFrameCallback(afterJank);
            SystemClock.sleep(30);
        });
        choreographer.postFrameCallbackDelayed(showing("never", null), Long.MAX_VALUE);
        choreographer.postFrameCallback(showing("first", () -> choreographer.postFrameCallback(slow)));
        choreographer.postFrameCallback(removed);
        choreographer.postFrameCallback(showing("second", null));
        choreographer.removeFrameCallback(removed);
        Looper.loop();
    }

    static void fromAnotherThread(Choreographer choreographer) {
        Looper looper = Looper.myLooper();
        HandlerThread worker = new HandlerThread("worker");
        worker.start();
        new Handler(worker.getLooper()).post(() -> {
            System.out.println(Choreographer.getInstance() == choreographer);
            choreographer.postFrameCallback(showing("from another thread", looper::quit));
            worker.quit();
        });
    }
}
