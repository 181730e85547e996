import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.*;

/** Fills a heap as an app's data would, with maps, lists, strings and shared objects, and dumps it. */
public class Shop {
    record Product(String name, byte[] thumbnail) {}

    record Line(Product product, int quantity, Order order) {}

    record Order(Customer customer, long time, List<Line> lines) {}

    static final class Customer {
        String name;
        Customer referrer;
        final List<Order> orders = new ArrayList<>(2);
    }

    /** A customer comes with 19 other objects, on average. */
    static final int OBJECTS_PER_CUSTOMER = 20;

    static final Map<String, Customer> CUSTOMERS = new HashMap<>();
    static final List<Product> PRODUCTS = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]) / OBJECTS_PER_CUSTOMER;
        Random random = new Random(1);
        List<Customer> customers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            if (i % 2 == 0) PRODUCTS.add(new Product("product " + i % 5000, new byte[random.nextInt(700)]));
            Customer customer = new Customer();
            customer.name = "customer " + i;
            if (i > 0) customer.referrer = customers.get(random.nextInt(i));
            for (int j = 0; j < 2; j++) {
                Order order = new Order(customer, i, new ArrayList<>(3));
                for (int k = 0; k < 3; k++) order.lines.add(new Line(PRODUCTS.get(random.nextInt(PRODUCTS.size())), k, order));
                customer.orders.add(order);
            }
            customers.add(customer);
            CUSTOMERS.put(customer.name, customer);
        }
        customers.clear();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[1], true);
    }
}
