package dexheap.isolate;

import dexheap.vm.Raw;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;

/** What came of a job, and the tasks that run jobs. */
final class Reply {
    final Object result;
    final Throwable thrown;

    Reply(Object result, Throwable thrown) {
        this.result = result;
        this.thrown = thrown;
    }

    <R> R get() throws ExecutionException {
        if (thrown != null) throw new ExecutionException(thrown);
        return Raw.cast(result);
    }

    static Runnable answering(Callable<?> job, SendPort parent) {
        return () -> {
            answer(job, parent);
            // Whatever threads the job has left.
            Runtime.getRuntime().halt(0);
        };
    }

    /** Its first reply is the port for jobs. */
    static Runnable serving(SendPort parent) {
        return () -> {
            ReceivePort jobs = new ReceivePort();
            parent.send(new Reply(jobs.sendPort(), null));
            while (true) answer(() -> jobs.<Callable<?>>receive().call(), parent);
        };
    }

    private static void answer(Callable<?> job, SendPort parent) {
        try {
            parent.send(new Reply(job.call(), null));
        } catch (OutOfMemoryError fatal) {
            // What fills the heap may be in a static field, so only a new isolate is sure to have room.
            throw fatal;
        } catch (Throwable thrown) {
            try {
                parent.send(new Reply(null, thrown));
            } catch (UnsendableException refusal) {
                String text = refusal.getMessage() + ". The job threw " + Entry.traceOf(thrown);
                parent.send(new Reply(null, new UnsendableException(text)));
            }
        }
    }
}
