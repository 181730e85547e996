package java.lang;

/** From Java 21, whose compiler names it in every exhaustive switch and record pattern. */
public final class MatchException extends RuntimeException {
    private static final long serialVersionUID = 0L;

    public MatchException(String message, Throwable cause) {
        super(message, cause);
    }
}
