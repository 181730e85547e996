// flags: --switch-interval 20000 --verify-heap
import java.util.ArrayList;
import java.util.List;

/** Objects that compiled code never allocates must appear whole when it hands over to the interpreter. */
public class VirtualObjects {
    static final class Cell {
        boolean flag;
        byte small;
        char letter;
        short half;
        int count;
        long total;
        float ratio;
        double mean;
        Object payload;
        Cell inner;

        String describe() {
            return flag + " " + small + " " + (int) letter + " " + half + " " + count + " " + total + " " + ratio + " " + mean + " "
                    + payload + (inner == null ? "" : " [" + inner.describe() + "]");
        }
    }

    static Object sink;

    static int churn(int i) {
        for (int k = 0; k < (i & 3); k++) sink = new int[64];
        return i & 7;
    }

    /** The rare branch is first taken long after the method is compiled. */
    static long rarelyEscapes(int i) {
        Cell cell = new Cell();
        cell.inner = new Cell();
        cell.payload = "p" + (i & 1);
        for (int k = 0; k < 3; k++) {
            cell.flag = !cell.flag;
            cell.small += i;
            cell.letter += i;
            cell.half -= i;
            cell.total = cell.total * 31 + i;
            if ((i + k) % 2 == 0) cell.ratio += i / 3f;
            cell.inner.mean += churn(i) / 7.0;
            cell.inner.count++;
        }
        if (i > 60_000 && i % 9973 == 0) System.out.println(cell.describe());
        return cell.total + cell.small + cell.letter + cell.half + (long) (cell.ratio + cell.inner.mean) + cell.payload.hashCode();
    }

    /** Two registers name one object, and must still do so afterwards. */
    static int aliased(int i) {
        Cell first = new Cell();
        Cell second = first;
        first.count = i;
        if (i == 90_000) sink = null;
        second.count++;
        return first.count;
    }

    static long iterate(List<Integer> list, int rounds) {
        long sum = 0;
        for (int round = 0; round < rounds; round++) for (int each : list) sum = sum * 3 + each + churn(each);
        return sum;
    }

    static long work() {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum = sum * 7 + aliased(i);
        List<Integer> list = new ArrayList<>();
        for (int i = 0; i < 500; i++) list.add(i * 1000);
        return sum + iterate(list, 300);
    }

    public static void main(String[] args) throws Exception {
        long[] other = new long[1];
        Thread thread = new Thread(() -> other[0] = work());
        thread.start();
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum = sum * 5 + rarelyEscapes(i);
        long mine = work();
        thread.join();
        System.out.println(sum + " " + mine + " " + other[0]);
    }
}
