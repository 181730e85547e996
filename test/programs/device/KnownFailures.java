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
        for (StringBuilder text = new StringBuilder(); ; ) text.append('\u4e2d');
    }
}
