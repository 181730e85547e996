package java.lang;

/** The VM passes ART's description of the failed access as the message, so none is worked out later. */
public class NullPointerException extends RuntimeException {
    private static final long serialVersionUID = 5162710183389028792L;

    public NullPointerException() {}

    public NullPointerException(String message) {
        super(message);
    }
}
