package dexheap.isolate;

import dexheap.vm.Isolates;
import java.io.PrintWriter;
import java.io.StringWriter;

/** What a new isolate is sent, and runs. */
final class Entry implements Runnable {
    private static boolean printsErrors;

    private final Runnable task;
    private final String name;
    private final boolean isUnheard;

    Entry(Runnable task, String name, boolean isUnheard) {
        this.task = task;
        this.name = name;
        this.isUnheard = isUnheard;
    }

    public static void main(String[] unused) {
        Thread.setDefaultUncaughtExceptionHandler(Entry::fail);
        ((Entry) ReceivePort.open(Isolates.takeTask())).run();
        Isolates.noteReturn();
    }

    @Override
    public void run() {
        printsErrors = isUnheard;
        Thread.currentThread().setName(name);
        task.run();
    }

    private static void fail(Thread thread, Throwable uncaught) {
        String error = uncaught.getClass().getName();
        String trace = error + "\n";
        // The exception's own methods may throw, and the heap may be full.
        try {
            error = uncaught.toString();
            trace = traceOf(uncaught);
            if (printsErrors) System.err.print("Exception in thread \"" + thread.getName() + "\" " + trace);
        } finally {
            Isolates.fail(uncaught instanceof OutOfMemoryError, error, trace);
        }
    }

    static String traceOf(Throwable thrown) {
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
