import android.os.Looper;
import android.view.Choreographer;

/** Scrolls a list for 240 frames. Each takes 10 ms of its 16.7, and binds rows that a cache keeps for a while. */
public class Scroll implements Choreographer.FrameCallback {
    static final int FRAMES = 240;
    static final long WORK_NANOS = 10_000_000;

    static class View {
        final View left;
        final View right;

        View(int depth) {
            left = depth > 0 ? new View(depth - 1) : null;
            right = depth > 0 ? new View(depth - 1) : null;
        }
    }

    final View[] cachedRows = new View[6000];
    int boundRows;
    int frames;

    @Override
    public void doFrame(long frameTimeNanos) {
        long start = System.nanoTime();
        for (int i = 0; i < 150; i++) cachedRows[boundRows++ % cachedRows.length] = new View(7);
        // Stands for layout and drawing, and takes as long on any machine.
        long end = start + WORK_NANOS;
        while (System.nanoTime() < end) {}

        if (++frames % 60 == 0) System.out.println(frames + " frames, " + boundRows + " rows");
        if (frames < FRAMES) Choreographer.getInstance().postFrameCallback(this);
        else Looper.myLooper().quit();
    }

    public static void main(String[] args) {
        Looper.prepare();
        Choreographer.getInstance().postFrameCallback(new Scroll());
        Looper.loop();
    }
}
