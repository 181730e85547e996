import java.util.*;

/** Dijkstra's algorithm over the standard collections. SIZE is the side of a grid of junctions. */
public class Main {
    record Junction(int x, int y) {}

    record Visit(Junction at, long distance) {}

    static int length(Junction from, Junction to) {
        return 1 + Math.floorMod(from.x() * 31 + from.y() * 17 + to.x() * 7 + to.y() * to.y(), 9);
    }

    public static void main(String[] args) {
        Iterations.time(args, size -> {
            Map<Junction, Long> settled = new TreeMap<>(Comparator.comparingInt(Junction::x).thenComparingInt(Junction::y));
            PriorityQueue<Visit> queue = new PriorityQueue<>(Comparator.comparingLong(Visit::distance));
            queue.add(new Visit(new Junction(0, 0), 0));
            while (!queue.isEmpty()) {
                Visit visit = queue.poll();
                if (settled.putIfAbsent(visit.at(), visit.distance()) != null) continue;
                int x = visit.at().x(), y = visit.at().y();
                for (Junction next : List.of(new Junction(x + 1, y), new Junction(x - 1, y), new Junction(x, y + 1), new Junction(x, y - 1))) {
                    if (Math.min(next.x(), next.y()) < 0 || Math.max(next.x(), next.y()) >= size / 2 || settled.containsKey(next)) continue;
                    queue.add(new Visit(next, visit.distance() + length(visit.at(), next)));
                }
            }
            long sum = 0;
            for (long distance : settled.values()) sum += distance;
            return sum;
        });
    }
}
