// flags: -Xmx48m
import java.lang.reflect.Method;

public class EndlessReflection {
    static Method self;

    public EndlessReflection() throws Exception {
        EndlessReflection.class.getConstructor().newInstance();
    }

    public static void reflect() throws Exception {
        self.invoke(null);
    }

    static void wrap() {
        try {
            wrap();
        } catch (StackOverflowError | IllegalStateException e) {
            throw new IllegalStateException("wrapped", e);
        }
    }

    static int traceLength(int depth) {
        return depth == 0 ? new Throwable().getStackTrace().length : traceLength(depth - 1);
    }

    interface Attempt {
        void run() throws Exception;
    }

    static void report(Attempt attempt) {
        try {
            attempt.run();
        } catch (Throwable thrown) {
            Throwable root = thrown;
            while (root.getCause() != null) root = root.getCause();
            System.out.println(thrown.getClass().getName() + " from " + root.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        self = EndlessReflection.class.getMethod("reflect");
        report(EndlessReflection::reflect);
        report(EndlessReflection::new);
        Thread small = new Thread(() -> report(EndlessReflection::wrap));
        small.start();
        small.join();
        System.out.println(traceLength(900));
    }
}
