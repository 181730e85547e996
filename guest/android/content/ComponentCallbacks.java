package android.content;

/** The configuration never changes here, so this leaves out onConfigurationChanged, which is never called. */
public interface ComponentCallbacks {
    void onLowMemory();
}
