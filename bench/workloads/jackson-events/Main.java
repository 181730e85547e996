import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.*;

/** Writes polymorphic objects as UTF-8 with Jackson, and reads them back as objects and as trees. SIZE counts batches. */
public class Main {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes({@JsonSubTypes.Type(value = Click.class, name = "click"), @JsonSubTypes.Type(value = Sale.class, name = "sale")})
    interface Event {}

    record Click(int x, int y, List<String> path) implements Event {}

    record Sale(UUID id, BigDecimal price, Map<String, Double> taxes) implements Event {}

    record Batch(long time, List<Event> events) {}

    public static void main(String[] args) {
        ObjectMapper mapper = new ObjectMapper();
        Iterations.time(args, size -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                Click click = new Click(i % 1080, i % 1920, List.of("home", "caf\u00e9-" + i % 50));
                Sale sale = new Sale(new UUID(i, 31L * i), BigDecimal.valueOf(i, 2), Map.of("city", i % 80 / 8.0));
                try {
                    byte[] json = mapper.writeValueAsBytes(new Batch(i * 1_000_003L, List.of(click, sale, click)));
                    sum += json.length + mapper.readValue(json, Batch.class).events().indexOf(sale);
                    sum += mapper.readTree(json).at("/events/2/y").asInt();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            return sum;
        });
    }
}
