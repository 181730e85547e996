/** Each later use of a class whose initialiser threw has that first exception as its cause, as on Android. */
public class FailedInitializer {
    static class Broken {
        static int value = Integer.parseInt("none");
    }

    public static void main(String[] args) {
        for (int i = 0; i < 2; i++) {
            try {
                System.out.println(Broken.value);
            } catch (LinkageError e) {
                System.gc();
                System.out.println(e.getClass().getSimpleName() + " " + e.getCause().getClass().getSimpleName());
            }
        }
    }
}
