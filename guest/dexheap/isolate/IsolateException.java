package dexheap.isolate;

/** An isolate ended before it had answered. */
public final class IsolateException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Exit exit;

    IsolateException(Exit exit) {
        super(exit.toString());
        this.exit = exit;
    }

    public Exit exit() {
        return exit;
    }
}
