// flags: --runtime art -Xmx48m
/** Two failures that are often seen in crash reports. */
public class KnownFailures {
    record Link(Link next) {}

    public static void main(String[] args) {
        try {
            growText();
        } catch (OutOfMemoryError error) {
            System.out.println(error.getMessage().split(" with ")[0]);
        }
        try {
            growList();
        } catch (OutOfMemoryError error) {
            System.out.println(error.getMessage().split(" with ")[0] + error.getMessage().split("50331648;")[1]);
        }
    }

    static void growList() {
        for (Link list = null; ; ) list = new Link(list);
    }

    static void growText() {
        // No piece is long enough to change the capacities: 16, 34, 70 and so on up to 18,874,366.
        for (StringBuilder text = new StringBuilder(); ; ) text.append("\u4e2d".repeat(1 + text.length() / 1000));
    }
}
