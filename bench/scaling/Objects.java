import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds about three objects for each item that it is asked for. */
public class Objects {
    static Map<String, int[]> held;

    public static void main(String[] args) {
        System.out.println(hold(Integer.parseInt(args[0])));
    }

    public static int hold(int count) {
        held = new HashMap<>();
        for (int i = 0; i < count; i++) held.put("item " + i, new int[i % 4]);
        return held.size();
    }

    public static List<String> echo(List<String> texts) {
        return new ArrayList<>(texts);
    }

    public static int twice(int value) {
        return 2 * value;
    }
}
