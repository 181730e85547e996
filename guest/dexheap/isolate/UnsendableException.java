package dexheap.isolate;

/** A message reaches an object that cannot leave its isolate. The text gives the path to it. Nothing was sent. */
public final class UnsendableException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    public UnsendableException(String message) {
        super(message);
    }
}
