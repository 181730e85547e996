// flags: -Xss16m
/** Compiled recursion far deeper than the host's stack, with wide values and switches live in every frame. */
public class DeepRecursion {
    static long descend(int depth, long seed, double scale, String tag) {
        if (depth == 0) return seed;
        long mixed;
        switch (depth % 9 * 1000 - 2000) {
            case -2000: mixed = seed * 3; break;
            case 0: case 1000: mixed = seed ^ depth; break;
            case 6000: mixed = seed >>> 1; break;
            default:
                switch (depth & 7) {
                    case 0: case 1: mixed = seed + 1; break;
                    case 2: mixed = seed - tag.length(); break;
                    case 3: case 5: mixed = ~seed; break;
                    default: mixed = seed << 1;
                }
        }
        return descend(depth - 1, mixed, scale * 1.0001, tag) + (long) (scale * depth) + tag.length() + mixed;
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int i = 0; i < 2000; i++) sum += descend(20, i, 0.5, "warm");
        for (int i = 0; i < 5; i++) sum = sum * 31 + descend(30_000, i, 1.5, new String(new char[i]));
        System.out.println(sum);
    }
}
