// flags: -Xmx16m
// exit: 1
/** An uncaught OutOfMemoryError is reported even though what filled the heap is still reachable. */
public class FullHeapReport {
    static Object[] head;

    public static void main(String[] args) {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) ->
                System.out.println(error.getClass().getName() + " in " + error.getStackTrace()[0].getMethodName()));
        while (true) head = new Object[] {head};
    }
}
