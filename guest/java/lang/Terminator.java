package java.lang;

/** A guest receives no signals, so there are no handlers to install. */
final class Terminator {
    private Terminator() {}

    static void setup() {}
}
