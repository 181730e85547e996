package sun.nio.ch;

public final class DefaultSelectorProvider {
    private static final SelectorProviderImpl INSTANCE = new SelectorProviderImpl();

    private DefaultSelectorProvider() {}

    public static SelectorProviderImpl get() {
        return INSTANCE;
    }
}
