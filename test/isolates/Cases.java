import dexheap.isolate.*;
import java.io.*;
import java.math.BigDecimal;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** Each method is a program. It ends with "ok", or with the check that failed. */
public class Cases {
    enum Colour { RED, GREEN { @Override public String toString() { return "green"; } }, BLUE }

    static final class Nothing {
        static final Nothing INSTANCE = new Nothing();
    }

    record Point(int x, Colour colour) {}

    static final class Node {
        Node next;
        Object item;
        long wide;
    }

    static int counter;
    static final List<Object> HOARD = new ArrayList<>();

    public static void main(String[] args) throws Throwable {
        for (String name : args) Cases.class.getDeclaredMethod(name).invoke(null);
        System.out.println("ok");
    }

    static void check(boolean holds, Object what) {
        if (!holds) throw new AssertionError(what);
    }

    static Throwable thrownBy(Callable<?> action) {
        try {
            throw new AssertionError("gave " + action.call());
        } catch (ExecutionException e) {
            return e.getCause();
        } catch (Exception e) {
            return e;
        }
    }

    static <T> T copy(T value) throws InterruptedException {
        try (ReceivePort port = new ReceivePort()) {
            port.sendPort().send(value);
            return port.receive();
        }
    }

    static void graphs() throws Exception {
        Node ring = new Node();
        ring.wide = Long.MIN_VALUE + 1;
        ring.item = new Object[] {ring, "é€\ud800", new double[] {-0.0}, int[].class, Colour.GREEN, void.class};
        Node last = ring;
        for (int i = 0; i < 100_000; i++) (last = last.next = new Node()).item = ring.item;
        last.next = ring;
        Node back = Isolate.run(() -> { counter++; return ring; });
        Object[] items = (Object[]) back.item;
        check(back != ring && items[0] == back && back.wide == ring.wide && counter == 0, "a copy with its cycle");
        check(Arrays.deepEquals(Arrays.copyOfRange(items, 1, 6), Arrays.copyOfRange((Object[]) ring.item, 1, 6)), "leaves");
        int length = 1;
        for (Node node = back.next; node != back; node = node.next, length++) check(node.item == items, "sharing");
        check(length == 100_001 && copy(null) == null, length);
    }

    static void collections() throws Exception {
        Object key = new Node();
        Object[] keys = {key, Colour.BLUE, Colour.GREEN, Node.class, Nothing.INSTANCE, new Point(1, Colour.RED), null};
        Map<Object, Object> byHash = new HashMap<>(), byIdentity = new IdentityHashMap<>();
        for (int i = 0; i < 500; i++) byHash.put(i, byIdentity.put(new Object(), i));
        for (Object each : keys) byHash.put(each, byIdentity.merge(each, true, (a, b) -> b));
        Set<String> set = new HashSet<>(List.of("a"));
        List<Object> values = List.of(List.of(1), Set.of(1, 2, 3), Map.of("k", 1), Optional.empty(), new BigDecimal("1.50"),
                EnumSet.of(Colour.RED), new EnumMap<>(Collections.singletonMap(Colour.RED, null)), new ConcurrentHashMap<>(Map.of(1, 2)),
                java.time.LocalDate.of(2020, 2, 29), java.nio.ByteBuffer.wrap(new byte[] {1}), Locale.FRANCE, UUID.randomUUID());
        TreeSet<String> byLength = new TreeSet<>(Comparator.comparing(String::length));
        synchronized (key) {
            List<Object> back = Isolate.run(() -> {
                // So that the hashes made here are not those made there.
                for (int i = 0; i < 7; i++) new Object().hashCode();
                for (Object each : keys) check(byHash.get(each) == Boolean.TRUE && byIdentity.containsKey(each), each);
                check(byHash.containsKey(Nothing.INSTANCE) && !Thread.holdsLock(key) && set.remove("a"), "constants");
                byLength.addAll(List.of("ccc", "a", "b"));
                return List.of(values, byLength.toString());
            });
            check(back.equals(List.of(values, "[a, ccc]")), back);
        }
    }

    static void unsendable() throws Exception {
        Node node = new Node();
        node.next = new Node();
        node.next.item = new ArrayList<>(List.of(1, Thread.currentThread()));
        TransferableBytes bytes = TransferableBytes.of(new byte[3]);
        node.item = bytes;
        System.out.println(thrownBy(() -> copy(node)).getMessage());
        check(bytes.take().length == 3, "a message that is refused moves nothing");
        for (Object bound : List.of(new ReceivePort(), java.nio.ByteBuffer.allocateDirect(1), new java.lang.ref.WeakReference<>(1),
                Cases.class.getMethods(), new java.util.zip.Inflater(), new FileDescriptor(), bytes)) {
            check(thrownBy(() -> Isolate.spawn(() -> bound.hashCode())) instanceof UnsendableException, bound);
        }
        check(thrownBy(() -> Isolate.run(Thread::currentThread)) instanceof UnsendableException, "a result");
    }

    static void transfers() throws Exception {
        TransferableBytes sent = TransferableBytes.of(new byte[] {1, 2, 3, 4}, 1, 2);
        TransferableBytes back = Isolate.run(() -> sent);
        check(thrownBy(sent::take) instanceof IllegalStateException && Arrays.equals(back.take(), new byte[] {2, 3}), "moved");
        // Dropped ones are freed, or these would pass the limit.
        byte[] large = new byte[4 << 20];
        for (int i = 0; i < 20; i++) TransferableBytes.of(large);
    }

    static void pushBack() throws Exception {
        ReceivePort narrow = new ReceivePort(2), news = new ReceivePort();
        SendPort numbers = narrow.sendPort(), parent = news.sendPort();
        Isolate.spawn(() -> {
            numbers.send(0);
            numbers.send(1);
            parent.send(thrownBy(() -> { check(!numbers.offer(-1, 5, TimeUnit.MILLISECONDS), "room"); throw new IOException("full"); }));
            for (int i = 2; i < 300; i++) numbers.send(i);
        });
        IOException full = news.receive();
        check(full.getStackTrace()[0].getClassName().equals("Cases"), "an exception keeps its trace");
        full.addSuppressed(new Error());
        for (int i = 0; i < 300; i++) check(narrow.receive().equals(i), i);
        check(narrow.poll(1, TimeUnit.MILLISECONDS) == null, "empty");
        Thread.currentThread().interrupt();
        check(thrownBy(narrow::receive) instanceof InterruptedException, "interrupt");
    }

    static void endings() throws Exception {
        BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        Isolate.Builder builder = Isolate.builder().name("w").heapLimit(4 << 20)
                .onError(exit -> heard.add(exit.error().split(":")[0])).onExit(exit -> heard.add(exit.reason() + " " + exit.code()));
        builder.spawn(() -> new Thread(() -> { throw new IllegalStateException("no"); }).start());
        System.out.println(heard.take() + ", " + heard.take());
        builder.spawn(() -> { while (true) HOARD.add(new long[100]); });
        System.out.println(heard.take() + ", " + heard.take());
        builder.spawn(() -> System.exit(3));
        System.out.println(heard.take());
        ReceivePort started = new ReceivePort();
        SendPort parent = started.sendPort();
        Isolate spinner = builder.spawn(() -> Isolate.spawn(() -> { parent.send(null); while (true) counter++; }).hashCode());
        spinner.join();
        System.out.println(heard.take());
        spinner = builder.spawn(() -> { parent.send("spinning"); while (true) counter++; });
        while (started.receive() == null) {}
        spinner.kill();
        System.out.println(heard.take());
    }

    static void pool() throws Exception {
        try (IsolatePool pool = Isolate.builder().heapLimit(4 << 20).pool(2)) {
            List<Future<Integer>> squares = new ArrayList<>();
            int[] box = {0};
            for (; box[0] < 20; box[0]++) squares.add(pool.submit(() -> box[0] * box[0]));
            Future<?> hoarder = pool.submit(() -> { while (true) HOARD.add(new long[100]); });
            Future<?> thrower = pool.submit(() -> Integer.parseInt("x"));
            for (int i = 0; i < 20; i++) check(squares.get(i).get() == i * i, i);
            check(((IsolateException) thrownBy(hoarder::get)).exit().reason() == Exit.Reason.OUT_OF_MEMORY, "memory");
            check(thrownBy(thrower::get) instanceof NumberFormatException, "its own exception");
            check(pool.submit(() -> HOARD.isEmpty()).get(), "the full isolate is gone");
        }
    }

    static void grants() throws Exception {
        System.out.println(Isolate.builder().heapLimit(1L << 40).run(() -> List.of(Runtime.getRuntime().maxMemory() >> 20,
                System.getenv(), System.in.read(), Files.readString(Path.of("/m/given.txt")),
                thrownBy(() -> Files.writeString(Path.of("/m/made.txt"), "x")) instanceof IOException)));
    }

    static void spin() throws Exception {
        Isolate.run(() -> { while (true) counter++; });
    }

    static void swarm() throws Exception {
        Isolate.run(() -> { swarm(); return null; });
    }

    static void deadlock() throws Exception {
        Isolate.run(() -> new ReceivePort().receive());
    }

    static void gap() throws Exception {
        thrownBy(() -> Isolate.run(() -> { android.util.Xml.newSerializer().startTag("space", "name"); return null; }));
    }

    static void flood() throws Exception {
        Isolate.run(() -> { while (true) System.out.print("0123456789"); });
    }

    static void leave() {
        Isolate.spawn(() -> { while (true) counter++; });
    }

    static void race() throws Exception {
        ReceivePort port = new ReceivePort();
        SendPort parent = port.sendPort();
        for (String name : List.of("a", "b")) {
            Isolate.spawn(() -> { for (int i = 0; i < 9; i++) parent.send(name + new byte[20_000 + new Random().nextInt(20_000)].length); });
        }
        for (int i = 0; i < 18; i++) System.out.println(port.receive() + " " + System.nanoTime());
    }

    static void hungryChild() throws Exception {
        Isolate.run(() -> new byte[20 << 20].length);
    }

    // For scripts.

    static Object same(Object value) {
        return value;
    }

    static int count() {
        return ++counter;
    }

    static Node loop() {
        Node node = new Node();
        node.item = new Point(1, Colour.BLUE);
        return node.next = node;
    }

    static void hoard() {
        while (true) HOARD.add(new long[100]);
    }

    static void echo(SendPort script) throws Exception {
        ReceivePort port = new ReceivePort(1);
        script.send(port.sendPort());
        for (Object message; !"stop".equals(message = port.receive()); ) script.send(message);
    }

    static int nested(int n) throws Exception {
        return Isolate.run(() -> n + 1);
    }
}
