/** Draws the frames of a run, and prints when each was due, started and ended: in microseconds of System.nanoTime. */
final class FrameLog {
    private final Scene scene;
    private final long[] times;
    private int count;

    /** Takes LIVE-MEGABYTES FRAMES. */
    FrameLog(String[] args) {
        scene = new Scene(Integer.parseInt(args[0]));
        times = new long[3 * Integer.parseInt(args[1])];
    }

    static long nextRefreshNanos(long intervalNanos) {
        return (System.nanoTime() / intervalNanos + 1) * intervalNanos;
    }

    boolean isFull() {
        return count == times.length;
    }

    void drawFrame(long dueNanos) {
        times[count++] = dueNanos / 1000;
        times[count++] = System.nanoTime() / 1000;
        scene.drawFrame();
        times[count++] = System.nanoTime() / 1000;
    }

    void print() {
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < count; i += 3) lines.append("frame " + times[i] + " " + times[i + 1] + " " + times[i + 2] + "\n");
        System.out.println(lines + "checksum " + scene.checksum);
    }
}
