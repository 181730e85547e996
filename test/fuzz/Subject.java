import java.util.ArrayList;
import java.util.List;

/** Goes round for ever, with something of each kind for a debugger or the service to look at. */
public class Subject {
    static final List<Subject> kept = new ArrayList<>();
    static int rounds;

    long wide = -1;
    String name = "é";
    Subject next = this;

    static String twice(String text, int count) {
        return text + count;
    }

    int round(int[] numbers, double half) {
        Object held = numbers;
        String label = name;
        try {
            synchronized (this) {
                wide += numbers[rounds++ & 3];
            }
        } catch (RuntimeException failure) {
            held = failure;
        }
        return held == label ? 0 : (int) half;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 5; i++) kept.add(new Subject());
        while (true) new Subject().round(new int[] {1, 2, 3}, 0.5);
    }
}
