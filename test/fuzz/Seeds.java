import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.function.IntUnaryOperator;

/** Small classes that use most of the instruction set and of the class file format between them. */
public class Seeds {
    public static void main(String[] args) {
        for (int i = 0; i < 3; i++) {
            Numbers.mix(i, i * 3L, i / 2f, 0.5);
            Flow.choose(i, Flow.guard(args, i));
            new Square(i).scaled(Arrays.sum(i + 1));
            Sites.describe(new Point(i, "p"));
        }
    }
}

class Numbers {
    static final long LIMIT = -5_000_000_000L;
    static final String NAME = "é";
    static double total = 1;

    static long mix(int i, long l, float f, double d) {
        total += d * f - i % 7;
        return f < d || l > LIMIT ? (l << i ^ (long) d) / (i + 1) : (byte) (char) ~i >>> 3;
    }
}

class Flow {
    static int choose(int key, Object value) {
        switch (key) {
            case 0, 1, 2: key += value instanceof String text ? text.length() : 0;
            case 3: break;
        }
        return switch (key) {
            case -9 -> 1;
            case 1000 -> 2;
            default -> key;
        };
    }

    static synchronized Object guard(Object[] items, int index) {
        try {
            synchronized (items) {
                return items[index];
            }
        } catch (IndexOutOfBoundsException | NullPointerException e) {
            return new StringBuilder().toString();
        } finally {
            Numbers.total++;
        }
    }
}

class Arrays {
    static int sum(int size) {
        long[][] grid = new long[size][2];
        short[] steps = {1, -2, 3, 4};
        Object[] all = {grid, steps, new boolean[] {true}};
        int sum = 0;
        for (short step : (short[]) all[1]) sum += grid[0][1] += step;
        return sum;
    }
}

@Retention(RetentionPolicy.RUNTIME)
@interface Note {
    int[] value() default {1};

    Class<?> type() default int[].class;
}

interface Shape {
    long area();

    default long scaled(@Note int factor) {
        return area() * factor;
    }
}

@Note({2, 3})
class Square implements Shape {
    volatile long side;
    Shape next = this;

    Square(int side) {
        this.side = side;
    }

    @Override
    public long area() {
        return ((Square) next).side * side;
    }

    @Override
    public long scaled(int factor) {
        return Shape.super.scaled(factor) + 1;
    }
}

record Point(int x, String name) {}

class Sites {
    static String describe(Point point) {
        IntUnaryOperator shift = by -> point.x() + by;
        return "at " + shift.applyAsInt(1) + point.equals(null);
    }
}
