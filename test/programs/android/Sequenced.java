// Android 15's sequenced collections. JDK 17's javac does not know them, so they are called by reflection.
import java.lang.reflect.*;
import java.util.*;

public class Sequenced {
    @SuppressWarnings("unchecked")
    static <T> T call(String type, Object target, String name, Object... args) throws Exception {
        Class<?>[] types = new Class<?>[args.length];
        Arrays.fill(types, Object.class);
        try {
            return (T) Class.forName("java.util." + type).getMethod(name, types).invoke(target, args);
        } catch (InvocationTargetException e) {
            return (T) e.getCause().getClass().getSimpleName();
        }
    }

    static void show(Object... values) {
        System.out.println(Arrays.toString(values));
    }

    public static void main(String[] args) throws Exception {
        String any = "SequencedCollection";
        List<Integer> start = List.of(1, 2, 3);
        for (Collection<Integer> each : List.of(
                new ArrayList<>(start), new LinkedList<>(start), new ArrayDeque<>(start), new LinkedHashSet<>(start), new TreeSet<>(start))) {
            Object reversed = call(any, each, "reversed");
            show(call(any, each, "getFirst"), call(any, each, "getLast"), reversed.toString());
            show(call(any, reversed, "addFirst", 4), call(any, each, "removeFirst"), call(any, reversed, "removeLast"), each, reversed);
        }
        show(call("List", List.of(), "getFirst"), call("List", start, "removeLast"));

        List<Integer> list = new ArrayList<>(List.of(3, 1, 2));
        List<Integer> view = call("List", list, "reversed");
        view.sort(null);
        view.listIterator(1).add(9);
        show(list, view.subList(1, 3), call("List", view, "reversed") == list);

        Map<String, Integer> map = new LinkedHashMap<>();
        map.put("a", 1);
        map.put("b", 2);
        show(call("LinkedHashMap", map, "putFirst", "b", 3), call("LinkedHashMap", map, "putLast", "c", 4), map);
        show(call("SequencedMap", map, "lastEntry"), call("SequencedMap", map, "pollFirstEntry"), call("SequencedMap", map, "reversed"));
        show(call("SequencedMap", new TreeMap<>(map), "reversed"), call(any, call("SequencedMap", map, "sequencedValues"), "getLast"));
    }
}
