import dexheap.isolate.*;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Sends the objects that an input describes. Each pair of its bytes makes one, or puts an earlier one into the latest. */
public class Messages {
    enum Colour { RED, GREEN {} }

    record Pair(Object first, long second) {}

    static class Node {
        static final Node[] NONE = {};
        Object item;
        byte small = -1;
    }

    /** Code of the sender's that runs while its message is being read. */
    static class Meddler extends AbstractCollection<Object> {
        Object victim;

        @Override
        public Iterator<Object> iterator() {
            if (victim instanceof TransferableBytes bytes) bytes.take();
            return Collections.singleton(victim).iterator();
        }

        @Override
        public int size() {
            return 2;
        }
    }

    static final ReceivePort PORT = new ReceivePort();
    static SendPort script;

    static Object make(int kind, int n, Object earlier) {
        return switch (kind) {
            case 0 -> new Object[n & 3];
            case 1 -> new ArrayList<>();
            case 2 -> new IdentityHashMap<>();
            case 3 -> new Node();
            case 4 -> new Pair(earlier, -n);
            case 5 -> (Supplier<Object>) () -> earlier;
            case 6 -> new Meddler();
            case 7 -> new Error("e", earlier instanceof Throwable cause ? cause : null);
            case 8 -> "a€\ud800".substring(0, n & 3).repeat(n >> 2);
            case 9 -> List.of(n, (long) n, (byte) n, (short) n, (char) n, n / 0f, -0.0, n < 9).get(n & 7);
            case 10 -> List.of(new int[n], new long[n], new byte[n], new short[n], new char[n], new float[n], new double[n], new boolean[n]).get(n & 7);
            case 11 -> Arrays.asList(Colour.RED, Colour.GREEN, Node.NONE, List.of(), int.class, Node[].class, new Object(), null).get(n & 7);
            case 12 -> List.of(PORT.sendPort(), script, EnumSet.allOf(Colour.class), new StringBuilder("b"), new int[2][n], Optional.of(n), new ConcurrentHashMap<>(Map.of(n, n)), new java.math.BigDecimal(n)).get(n & 7);
            case 13 -> TransferableBytes.of(new byte[n]);
            default -> List.of(PORT, Thread.currentThread(), new WeakReference<>(earlier), Messages.class.getClassLoader()).get(n & 3);
        };
    }

    @SuppressWarnings("unchecked")
    static void put(Object holder, int n, Object item) {
        if (holder instanceof Object[] items && items.length > 0 && holder.getClass() == Object[].class) items[n % items.length] = item;
        if (holder instanceof ArrayList<?>) ((List<Object>) holder).add(item);
        if (holder instanceof IdentityHashMap<?, ?>) ((Map<Object, Object>) holder).put(item, holder);
        if (holder instanceof Node node) node.item = item;
        if (holder instanceof Meddler meddler) meddler.victim = item;
    }

    static List<Object> build(byte[] input) {
        List<Object> made = new ArrayList<>(List.of(0));
        for (int at = 0; at + 1 < input.length && at < 200; at += 2) {
            int kind = input[at] & 31, n = input[at + 1] & 0xff;
            Object earlier = made.get(n % made.size());
            if (kind < 15) made.add(make(kind, n, earlier));
            else put(made.get(made.size() - 1), kind, earlier);
        }
        return made;
    }

    /** The classes, values and sharing of all that it reaches. */
    static List<Object> outline(Object message) {
        List<Object> queue = new ArrayList<>(Collections.singleton(message)), outline = new ArrayList<>();
        Map<Object, Integer> positions = new IdentityHashMap<>();
        for (int i = 0; i < queue.size(); i++) {
            Object each = queue.get(i);
            Integer seen = positions.putIfAbsent(each, i);
            outline.add(seen != null || each == null ? seen : each.getClass());
            if (seen != null) continue;
            if (each instanceof Object[] items) Collections.addAll(queue, items);
            else if (each instanceof ArrayList<?> items) queue.addAll(items);
            else if (each instanceof IdentityHashMap<?, ?> map) outline.add(map.keySet().stream().filter(key -> !map.containsKey(key)).count());
            else if (each instanceof Node node) queue.add(node.item);
            else if (each instanceof Pair pair) queue.add(pair.first);
            else if (each instanceof Throwable thrown) queue.add(thrown.getCause());
            else if (each instanceof Number || each instanceof String || each instanceof Enum || each instanceof Class || each instanceof SendPort) outline.add(each);
        }
        return outline;
    }

    /** Whether either receiver, this isolate or the script, could be sent it. */
    static boolean send(byte[] input) throws InterruptedException {
        boolean isSent = false;
        try {
            List<Object> message = build(input);
            synchronized (message) {
                PORT.sendPort().send(message);
            }
            List<Object> copy = outline(PORT.receive());
            if (!copy.equals(outline(message))) throw new AssertionError(copy + " is no copy of " + outline(message));
            isSent = true;
        } catch (UnsendableException refused) {
            // The script may still take it.
        }
        try {
            script.send(build(input));
            return true;
        } catch (UnsendableException | IllegalStateException refused) {
            return isSent;
        }
    }

    static SendPort port() {
        return PORT.sendPort();
    }

    static void meetScript() throws InterruptedException {
        script = PORT.receive();
    }

    /** False if a set or a map holds a cycle, which has no hash in Java. */
    static boolean echo() throws InterruptedException {
        try {
            script.send(PORT.receive());
            return true;
        } catch (StackOverflowError endless) {
            return false;
        }
    }
}
