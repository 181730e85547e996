import java.util.ArrayList;
import java.util.List;

/** Opens and closes a screen. The screen listens to a singleton, and forgets to stop. */
public class Leak {
    static final List<Runnable> networkListeners = new ArrayList<>();

    static class Screen {
        final int[] background = new int[60_000];
        final List<int[]> rows = new ArrayList<>();
        /** It holds the whole screen. */
        final Runnable onNetworkChange = this::reload;

        Screen() {
            reload();
            networkListeners.add(onNetworkChange);
        }

        void reload() {
            for (int i = 0; i < 500; i++) rows.add(new int[100]);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        boolean unregisters = List.of(args).contains("unregister");
        for (int visit = 1; visit <= 100; visit++) {
            Screen screen = new Screen();
            Thread.sleep(30);
            if (unregisters) networkListeners.remove(screen.onNetworkChange);
            if (visit % 20 == 0) System.out.println(visit + " screens closed, " + networkListeners.size() + " still held");
        }
    }
}
