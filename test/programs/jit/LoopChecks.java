/** A check that has left its loop must fail, or not, exactly as it would have inside. */
public class LoopChecks {
    static final class Holder {
        int[] values;
        int step = 1;
    }

    static int written;

    static int sum(int[] values, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            sum += values[i];
            written++;
        }
        return sum;
    }

    /** The limit may lie past the array's end, as the loop stops at a zero. */
    static int lengthToZero(int[] values, int limit) {
        int i = 0;
        for (; i < limit; i++) if (values[i] == 0) break;
        return i;
    }

    static int throughField(Holder holder, Holder maybeSame, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += holder.values[i & 3] * holder.step;
            maybeSame.step = i;
        }
        return sum;
    }

    static int nearOverflow(int[] values, int start) {
        int sum = 0;
        for (int i = start, rounds = 0; i < Integer.MAX_VALUE && rounds < 6; i += 2, rounds++) sum += i < 0 ? -1 : values[i & 7];
        return sum;
    }

    static int guardedByType(Object maybeArray, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            if (!(maybeArray instanceof Holder)) return -1;
            sum += ((Holder) maybeArray).values.length;
        }
        return sum;
    }

    static int shifted(int[] values, int base, int from, int to) {
        int sum = 0;
        for (int i = from; i <= to; i++) sum += values[base + i - 1] > 3 ? ++written : -written++;
        return sum;
    }

    static int downwards(String text, int from, int to) {
        int sum = 0;
        for (int i = from; i > to; i--) sum = sum * 3 + text.charAt(i + 1) + written++;
        return sum;
    }

    interface Attempt {
        int run();
    }

    static void report(String name, Attempt attempt) {
        written = 0;
        try {
            System.out.println(name + " " + attempt.run());
        } catch (RuntimeException e) {
            System.out.println(name + " " + e.getClass().getSimpleName() + " after " + written);
        }
    }

    public static void main(String[] args) {
        int[] values = {5, 4, 3, 2, 1, 0, 9, 8};
        Holder holder = new Holder();
        holder.values = values;
        long total = 0;
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < 30_000; i++) {
                total += sum(values, i & 3, 8) + lengthToZero(values, 8) + throughField(holder, new Holder(), 5);
                total += nearOverflow(values, i) + guardedByType(i % 2 == 0 ? holder : "text", 3);
                total += shifted(values, -9, 10, 17) + downwards("abcdefghijk", 9, -2);
            }
            report("shifted past the end", () -> shifted(values, 2, 0, 7));
            report("shifted before the start", () -> shifted(values, 0, 0, 7));
            report("shifted by overflow", () -> shifted(values, Integer.MIN_VALUE + 5, Integer.MAX_VALUE - 2, Integer.MAX_VALUE));
            report("down past the start", () -> downwards("abcdefghijk", 8, -5));
            report("down to the least int", () -> downwards("abcdefghijk", 8, Integer.MAX_VALUE) + downwards("abc", 1, Integer.MIN_VALUE));
            report("past the end", () -> sum(values, 2, 11));
            report("negative", () -> sum(values, -1, 4));
            report("null, no rounds", () -> sum(null, 3, 3));
            report("null", () -> sum(null, 0, 1));
            report("early stop", () -> lengthToZero(values, 1000));
            report("aliased", () -> throughField(holder, holder, 9));
            report("overflow", () -> nearOverflow(values, Integer.MAX_VALUE - 3));
            report("other type", () -> guardedByType(3L, 2));
        }
        System.out.println(total);
    }
}
