import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Makes dexheap convert, verify, link, compile and collect the common kinds of code. Its result does not matter. */
public class Workout {
    interface Shape {
        double area();
    }

    enum Kind { ROUND, SQUARE }

    @Deprecated
    static final class Circle implements Shape {
        final double radius;

        Circle(double radius) {
            this.radius = radius;
        }

        public double area() {
            return Math.PI * radius * radius;
        }
    }

    static final int[] PRIMES = {2, 3, 5, 7, 11, 13};
    static long total;

    static synchronized int step(int i, Map<String, Integer> counts, List<Shape> shapes) {
        counts.merge("key" + i % 7, 1, Integer::sum);
        shapes.set(i % 2, i % 3 == 0 ? new Circle(i) : () -> i);
        int sum = 0;
        for (int k = 0; k < PRIMES.length; k++) sum += PRIMES[k] * (i > k ? 1 : 2);
        for (Shape shape : shapes) total += (long) shape.area() / 3;
        switch (Kind.values()[i % 2]) {
            case ROUND:
                return sum + new byte[20_000].length;
            default:
                try {
                    return sum / (i % 5);
                } catch (ArithmeticException e) {
                    return e.getStackTrace().length;
                }
        }
    }

    public static void main(String[] args) throws Exception {
        Map<String, Integer> counts = new HashMap<>();
        List<Shape> shapes = new ArrayList<>(List.of(new Circle(1), new Circle(2)));
        IntUnaryOperator twice = x -> 2 * x;
        for (int i = 0; i < 6000; i++) total += twice.applyAsInt(step(i, counts, shapes));
        for (Field field : Circle.class.getDeclaredFields()) total += field.get(new Circle(3)).hashCode();
        for (Method method : Circle.class.getDeclaredMethods()) total += method.invoke(new Circle(4)).hashCode();
        Thread thread = new Thread(() -> total += Circle.class.getAnnotations().length);
        thread.start();
        thread.join();
        System.out.printf("%d %s%n", total, counts);
    }
}
