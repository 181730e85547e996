package android.content;

/** Receives nothing. It is here so that the helper methods of its subclasses can be called. */
public abstract class BroadcastReceiver {
    public BroadcastReceiver() {}
}
