import java.lang.reflect.Proxy;
import java.util.*;

/** The first argument chooses what it does. The others name things, so that no build can foresee them. */
public class App {
    interface Greeter { String greet(String name); }
    interface Unforeseen {}
    enum Colour { RED, GREEN }

    static class Eager { static { System.out.println("eager"); } static int one = 1; }
    static class Never { static { System.out.println("never"); } static int two = 2; }
    public static class Named { public String hello() { return "found by a constant"; } }
    public static class Plugin { static { System.out.println("plugin"); } }
    public static class Orphan extends Absent {}
    public static class Tool { public static int used() { return 1; } public static int unused() { return 2; } }
    public static class Point { public int x, y; public int sum() { return x + y; } }

    public static void main(String[] args) throws Throwable {
        switch (args[0]) {
            case "order" -> {
                System.out.println("main");
                System.out.println(args.length > 1 ? Never.two : Eager.one);
            }
            case "foreseen" -> {
                Class<?> named = Class.forName("App$Named");
                System.out.println(named.getMethod("hello").invoke(named.getConstructor().newInstance()));
                System.out.println(Enum.valueOf(Colour.class, args[1]));
                System.out.println(((Greeter) proxy(Greeter.class)).greet("proxy"));
            }
            case "limit" -> {
                List<byte[]> held = new ArrayList<>();
                Thread thread = new Thread(() -> {
                    try {
                        while (true) held.add(new byte[1 << 20]);
                    } catch (OutOfMemoryError full) {
                        System.out.println(held.size() + " of " + (Runtime.getRuntime().maxMemory() >> 20));
                    }
                });
                thread.start();
                thread.join();
                System.out.println(System.getProperty("flavour"));
            }
            case "throw" -> System.out.println(args[5]);
            case "class" -> {
                try {
                    Class.forName(args[1]);
                } catch (Throwable caught) {
                    System.out.println(caught);
                }
            }
            case "optional" -> {
                try {
                    Class.forName("App$Orphan");
                } catch (NoClassDefFoundError missing) {
                    System.out.println(missing.getMessage());
                }
            }
            case "method" -> System.out.println(Tool.used() + " " + Tool.class.getMethod(args[1]).invoke(null));
            case "proxy" -> System.out.println(proxy(Class.forName(args[1])) != null);
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    static Object proxy(Class<?> type) {
        return Proxy.newProxyInstance(App.class.getClassLoader(), new Class<?>[] {type}, (self, method, values) -> "hello, " + values[0]);
    }

    public static long add(int a, long b) { return a + b; }
    public static String add(String a, String b) { return a + b; }
    public static int divide(int a, int b) { return a / b; }
    public static Point mirror(Point point) { Point other = new Point(); other.x = point.y; other.y = point.x; return other; }
    public static Map<String, Integer> lengths(List<String> words) {
        Map<String, Integer> lengths = new LinkedHashMap<>();
        for (String word : words) lengths.put(word, word.length());
        return lengths;
    }
    public static byte[] reverse(byte[] bytes) {
        byte[] out = new byte[bytes.length];
        for (int i = 0; i < out.length; i++) out[i] = bytes[out.length - 1 - i];
        return out;
    }
}
