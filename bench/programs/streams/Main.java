import static java.util.stream.Collectors.*;

import java.util.*;
import java.util.stream.*;

/** Reports over a table of orders, as stream pipelines of lambdas and collectors. SIZE is the number of reports. */
public class Main {
    enum Region { NORTH, SOUTH, EAST, WEST }

    record Line(String product, int quantity, long cents) {}

    record Order(int id, String customer, Region region, List<Line> lines) {
        long total() { return lines.stream().mapToLong(line -> line.quantity * line.cents).sum(); }
    }

    static long report(List<Order> orders, int threshold) {
        Map<Region, Long> byRegion = orders.stream()
            .collect(groupingBy(Order::region, () -> new EnumMap<>(Region.class), summingLong(Order::total)));
        Map<String, Integer> byProduct = orders.stream()
            .flatMap(order -> order.lines.stream())
            .filter(line -> line.cents > threshold)
            .collect(toMap(Line::product, Line::quantity, Integer::sum, TreeMap::new));
        String regulars = orders.stream().collect(groupingBy(Order::customer, counting())).entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
            .limit(10)
            .map(entry -> entry.getKey() + "=" + entry.getValue())
            .collect(joining(", "));
        long distinct = orders.stream().filter(order -> order.id % 3 == 0).map(Order::customer).distinct().count();
        int squares = IntStream.range(0, orders.size()).filter(i -> i % 2 == 0).map(i -> i * i).reduce(0, (a, b) -> a ^ b);
        return byRegion.values().stream().reduce(0L, (a, b) -> a * 31 + b) + byProduct.hashCode() + regulars.hashCode() + distinct + squares;
    }

    static long run(int size) {
        Random random = new Random(3);
        List<Order> orders = IntStream.range(0, 5000)
            .mapToObj(id -> new Order(id, "customer" + random.nextInt(400), Region.values()[random.nextInt(4)],
                Stream.generate(() -> new Line("product" + random.nextInt(60), 1 + random.nextInt(5), random.nextInt(5000)))
                    .limit(1 + id % 5)
                    .toList()))
            .toList();
        return IntStream.range(0, size).mapToLong(i -> report(orders, i % 50 * 50)).reduce(0, (a, b) -> a * 31 + b);
    }

    public static void main(String[] args) {
        Iterations.time(args, Main::run);
    }
}
