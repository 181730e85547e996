import java.util.*;
import org.yaml.snakeyaml.Yaml;

/** Writes nested maps and lists with SnakeYAML, and reads them back. SIZE is the number of documents. */
public class Main {
    public static void main(String[] args) {
        Yaml yaml = new Yaml();
        Iterations.time(args, size -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                Map<String, Object> services = new LinkedHashMap<>();
                for (int k = 0; k <= i % 4; k++) services.put("service-" + k, service(i + k));
                String text = yaml.dump(services);
                sum += text.length() + yaml.load(text).hashCode();
            }
            return sum;
        });
    }

    private static Map<String, Object> service(int number) {
        Map<String, Object> service = new TreeMap<>();
        service.put("ports", List.of(8000 + number % 100, 9000 + number % 7));
        service.put("share", number % 16 / 16.0);
        service.put("enabled", number % 3 == 0);
        service.put("notes", "first: line\nsecond \"line\" " + number);
        return service;
    }
}
