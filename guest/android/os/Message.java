package android.os;

/** Has the size of Android's, but is not pooled. */
public final class Message {
    static final int IN_USE = 1;
    private static final int ASYNCHRONOUS = 2;

    public int what;
    public int arg1;
    public int arg2;
    public Object obj;
    public int sendingUid = -1;
    int workSourceUid = -1;
    int flags;
    long when;
    Object replyTo;
    Bundle data;
    Handler target;
    Runnable callback;
    Message next;

    public Message() {}

    public static Message obtain() {
        return new Message();
    }

    public static Message obtain(Message original) {
        Message copy = obtain(original.target, original.callback);
        copy.copyFrom(original);
        copy.flags = 0;
        return copy;
    }

    public static Message obtain(Handler target) {
        return obtain(target, 0);
    }

    public static Message obtain(Handler target, Runnable callback) {
        Message message = obtain(target);
        message.callback = callback;
        return message;
    }

    public static Message obtain(Handler target, int what) {
        return obtain(target, what, null);
    }

    public static Message obtain(Handler target, int what, Object obj) {
        return obtain(target, what, 0, 0, obj);
    }

    public static Message obtain(Handler target, int what, int arg1, int arg2) {
        return obtain(target, what, arg1, arg2, null);
    }

    public static Message obtain(Handler target, int what, int arg1, int arg2, Object obj) {
        Message message = new Message();
        message.target = target;
        message.what = what;
        message.arg1 = arg1;
        message.arg2 = arg2;
        message.obj = obj;
        return message;
    }

    public void copyFrom(Message other) {
        flags = other.flags & ~IN_USE;
        what = other.what;
        arg1 = other.arg1;
        arg2 = other.arg2;
        obj = other.obj;
        data = other.data == null ? null : new Bundle(other.data);
    }

    public void recycle() {
        if (isInUse()) throw new IllegalStateException("This message cannot be recycled because it is still in use.");
        clear();
    }

    void clear() {
        flags = IN_USE;
        when = what = arg1 = arg2 = 0;
        obj = null;
        data = null;
        target = null;
        callback = null;
        next = null;
    }

    boolean isInUse() {
        return (flags & IN_USE) != 0;
    }

    public long getWhen() {
        return when;
    }

    public Handler getTarget() {
        return target;
    }

    public void setTarget(Handler target) {
        this.target = target;
    }

    public Runnable getCallback() {
        return callback;
    }

    public Bundle getData() {
        if (data == null) data = new Bundle();
        return data;
    }

    public Bundle peekData() {
        return data;
    }

    public void setData(Bundle data) {
        this.data = data;
    }

    public void sendToTarget() {
        target.sendMessage(this);
    }

    public boolean isAsynchronous() {
        return (flags & ASYNCHRONOUS) != 0;
    }

    public void setAsynchronous(boolean isAsynchronous) {
        flags = isAsynchronous ? flags | ASYNCHRONOUS : flags & ~ASYNCHRONOUS;
    }
}
