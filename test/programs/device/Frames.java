// flags: --device dalvik-classic -Xms2m -XX:HeapGrowthLimit=8m
import dalvik.system.VMRuntime;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/** Dalvik's charges, stack, soft references and growth limit. */
public class Frames {
    static int depth;
    static Object sink;

    public static void main(String[] args) throws Exception {
        long empty = cost(0);
        System.out.println((cost(1) - empty) + " " + (cost(2) - empty) + " " + (cost(3) - empty) + " " + (cost(4) - empty));

        int small = depthIn(4096);
        int large = depthIn(4096 + 24 * 1000);
        // Compiled code checks once for all the calls that it has inlined.
        System.out.println("frames of one register in 24,000 bytes: " + Math.round((large - small) / 20.0) * 20);

        List<SoftReference<Object>> soft = softReferences();
        System.gc();
        System.out.println(soft.stream().filter(each -> each.get() != null).count());

        System.out.println(Runtime.getRuntime().maxMemory() >> 20);
        VMRuntime.getRuntime().clearGrowthLimit();
        System.out.println(Runtime.getRuntime().maxMemory() >> 20);
        try {
            sink = new byte[16 << 20];
        } catch (OutOfMemoryError full) {
            System.out.println(full);
        }
    }

    static long cost(int kind) {
        String word = "hell";
        sink = new Object[] {new Flags(), word.concat(word)};
        Runtime runtime = Runtime.getRuntime();
        runtime.gc();
        long before = runtime.totalMemory() - runtime.freeMemory();
        if (kind == 1) sink = new Object();
        if (kind == 2) sink = new Flags();
        if (kind == 3) sink = new byte[12277];
        if (kind == 4) sink = word.concat(word);
        return runtime.totalMemory() - runtime.freeMemory() - before;
    }

    static List<SoftReference<Object>> softReferences() {
        List<SoftReference<Object>> references = new ArrayList<>();
        for (int i = 0; i < 100; i++) references.add(new SoftReference<>(new Object()));
        return references;
    }

    static int depthIn(int stackBytes) throws InterruptedException {
        Thread thread = new Thread(null, Frames::overflow, "deep", stackBytes);
        thread.start();
        thread.join();
        return depth;
    }

    static void overflow() {
        depth = 0;
        try {
            recurse();
        } catch (StackOverflowError expected) {
            if (expected.getMessage() != null) depth = -1;
        }
    }

    static void recurse() {
        depth++;
        recurse();
    }

    static class Flags {
        boolean a, b, c, d, e;
    }
}
