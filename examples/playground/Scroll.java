import android.os.Looper;
import android.view.Choreographer;

/** Scrolls a list for 300 frames. Each draws for 8 ms of its 16.7, and binds rows that a cache keeps for a while. */
public class Scroll implements Choreographer.FrameCallback {
    static final int FRAMES = 300;
    static final long DRAW_NANOS = 8_000_000;

    static class View {
        final View left;
        final View right;

        View(int depth) {
            left = depth > 0 ? new View(depth - 1) : null;
            right = depth > 0 ? new View(depth - 1) : null;
        }
    }

    final View[] cachedRows = new View[3000];
    int boundRows;
    int frames;

    void draw() {
        long end = System.nanoTime() + DRAW_NANOS;
        // Stands for layout and painting, and takes as long on any machine.
        while (System.nanoTime() < end) {}
    }

    void bindRows() {
        for (int i = 0; i < 80; i++) cachedRows[boundRows++ % cachedRows.length] = new View(7);
    }

    @Override
    public void doFrame(long frameTimeNanos) {
        bindRows();
        draw();
        if (++frames < FRAMES) Choreographer.getInstance().postFrameCallback(this);
        else Looper.myLooper().quit();
    }

    public static void main(String[] args) {
        Scroll list = new Scroll();
        // Lets the compiler finish first, so that only the collector can make a frame late.
        for (int i = 0; i < 20; i++) {
            list.bindRows();
            list.draw();
        }
        Looper.prepare();
        Choreographer.getInstance().postFrameCallback(list);
        Looper.loop();
        System.out.println(list.frames + " frames, " + list.boundRows + " rows");
    }
}
