/** Captures a stack and looks up its names and lines. SIZE is the number of times. */
public class Main {
    public static void main(String[] args) throws Exception {
        Iterations.time(args, size -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                if (new Throwable().getStackTrace()[0].getLineNumber() > 0) sum++;
            }
            return sum;
        });
    }
}
