package android.util;

import java.io.IOException;

public class MalformedJsonException extends IOException {
    public MalformedJsonException() {}

    public MalformedJsonException(String message) {
        super(message);
    }
}
