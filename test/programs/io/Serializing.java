// Serialization of the classes whose insides the VM has changed, and default version numbers.
import java.io.*;
import java.math.BigDecimal;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.regex.Pattern;

public class Serializing {
    record Point(int x, String label) implements Serializable {}

    static class Unversioned implements Serializable {
        static final List<String> FORCES_AN_INITIALIZER = new ArrayList<>();
        int field;

        protected void method() {}
    }

    static Object copy(Object original) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(original);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        for (Object original : List.of(
                new Point(1, "é"), new StringBuilder("built"), new StringBuffer("buffered"), int[].class, Locale.FRANCE,
                new BigDecimal("1.50"), LocalDate.of(2000, 1, 2), EnumSet.of(DayOfWeek.MONDAY), new LinkedHashSet<>(List.of(2, 1)),
                new ConcurrentHashMap<>(Map.of(1, 2)), Pattern.compile("a+"), new File("a/b"))) {
            System.out.println(copy(original));
        }
        Throwable thrown = (Throwable) copy(new IOException("outer", new Error("inner")));
        System.out.println(thrown.getCause() + " in " + thrown.getStackTrace()[0].getMethodName());
        System.out.println(((Callable<?>) copy((Callable<String> & Serializable) () -> "lambda")).call());
        System.out.println(ObjectStreamClass.lookup(Unversioned.class).getSerialVersionUID());
    }
}
