/** Code that has inlined the only implementation so far must stop doing so at once when another is loaded. */
public class LateSubclass {
    static class Shape {
        int sides() {
            return 3;
        }
    }

    public static class Square extends Shape {
        @Override
        int sides() {
            return 4;
        }
    }

    static Shape current = new Shape();

    static void maybeReplace(int i) throws Exception {
        if (i != 150_000) return;
        Class<?> square = Class.forName("LateSubclass$Square", false, LateSubclass.class.getClassLoader());
        current = (Shape) square.getConstructor().newInstance();
    }

    /** Frames at several depths are running the old code when the class arrives. */
    static long descend(int depth, int i) throws Exception {
        long before = current.sides();
        if (depth == 0) maybeReplace(i);
        return before + (depth == 0 ? 0 : 10 * descend(depth - 1, i)) + current.sides();
    }

    static long descendOnce(int i) throws Exception {
        return descend(6, i) + current.sides();
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            // A method's first call is interpreted, so the stack holds frames of both tiers.
            long value = i == 150_000 ? descendOnce(i) : descend(6, i) + current.sides();
            if (Math.abs(i - 150_000) <= 1) System.out.println(value);
            sum += value;
        }
        System.out.println(sum);
    }
}
