package android.util;

public class AndroidException extends Exception {
    public AndroidException() {}

    public AndroidException(String message) {
        super(message);
    }
}
