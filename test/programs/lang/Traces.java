import java.lang.StackWalker.Option;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Which frames a throwable and a StackWalker see. */
public class Traces {
    static class Custom extends IllegalStateException {
        Custom(boolean nested) {
            if (nested) initCause(make());
        }

        @Override
        public Throwable fillInStackTrace() {
            return super.fillInStackTrace();
        }
    }

    static class Unwritable extends RuntimeException {
        Unwritable() {
            super("m", null, false, false);
        }
    }

    static Throwable make() {
        return new Custom(false);
    }

    static void print(Throwable throwable) {
        System.out.println(Arrays.stream(throwable.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("Traces") && !frame.getClassName().contains("$$"))
                .map(StackTraceElement::toString)
                .collect(Collectors.toList()));
    }

    static Throwable deep(int depth) {
        return depth == 0 ? new Throwable() : deep(depth - 1);
    }

    static class Callee {
        public static String caller() {
            return StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass().getName();
        }

        public static String frames(int unused) {
            return StackWalker.getInstance()
                    .walk(frames -> frames.map(frame -> frame.getMethodName() + ":" + frame.getLineNumber())
                            .collect(Collectors.joining(" ")));
        }
    }

    public static void main(String[] args) throws Exception {
        print(new Custom(true));
        print(new Custom(true).getCause());
        print(make().fillInStackTrace());
        Throwable unwritable = new Unwritable();
        unwritable.setStackTrace(make().getStackTrace());
        print(unwritable.fillInStackTrace());
        Throwable replaced = make();
        replaced.setStackTrace(new StackTraceElement[] {new StackTraceElement("TracesX", "m", "F.java", 3)});
        print(replaced);
        Supplier<Throwable> reference = Traces::make;
        print(reference.get());
        print((Throwable) Traces.class.getDeclaredMethod("make").invoke(null));
        System.out.println(deep(2000).getStackTrace().length);
        StackTraceElement[] ofThread = Thread.currentThread().getStackTrace();
        System.out.println(ofThread[ofThread.length - 1]);

        System.out.println(Callee.caller() + " " + Callee.class.getMethod("caller").invoke(null));
        System.out.println(Callee.frames(0));
        System.out.println(Callee.class.getMethod("frames", int.class).invoke(null, 0));
    }
}
