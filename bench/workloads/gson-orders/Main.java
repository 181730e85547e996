import com.google.gson.Gson;
import java.util.*;

/** Writes objects as JSON and reads them back, through Gson's reflection. SIZE is the number of orders. */
public class Main {
    enum State { OPEN, PAID, SENT }

    static class Line {
        String product;
        int count;
        double price;
    }

    static class Order {
        long id;
        State state;
        List<Line> lines = new ArrayList<>();
        Map<String, String> notes = new LinkedHashMap<>();
    }

    public static void main(String[] args) {
        Gson gson = new Gson();
        Iterations.time(args, size -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                Order order = new Order();
                order.id = i * 1_000_003L;
                order.state = State.values()[i % 3];
                order.notes.put("door", "ring \"twice\" at " + i % 100);
                for (int k = 0; k < 1 + i % 6; k++) {
                    Line line = new Line();
                    line.product = "product-" + (i + k) % 977;
                    line.count = k + 1;
                    line.price = (i % 400) / 4.0;
                    order.lines.add(line);
                }
                String json = gson.toJson(order);
                for (Line line : gson.fromJson(json, Order.class).lines) sum += (long) (line.count * line.price) + json.length();
            }
            return sum;
        });
    }
}
