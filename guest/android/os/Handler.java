package android.os;

import java.util.function.Predicate;

public class Handler {
    public interface Callback {
        boolean handleMessage(Message message);
    }

    final Looper mLooper;
    final MessageQueue mQueue;
    final Callback mCallback;
    final boolean mAsynchronous;
    Object mMessenger;

    public Handler() {
        this((Callback) null);
    }

    public Handler(Callback callback) {
        this(currentLooper(), callback);
    }

    public Handler(Looper looper) {
        this(looper, null);
    }

    public Handler(Looper looper, Callback callback) {
        this(looper, callback, false);
    }

    public Handler(Looper looper, Callback callback, boolean asynchronous) {
        mLooper = looper;
        mQueue = looper.mQueue;
        mCallback = callback;
        mAsynchronous = asynchronous;
    }

    private static Looper currentLooper() {
        if (Looper.myLooper() != null) return Looper.myLooper();
        throw new RuntimeException(
                "Can't create handler inside thread " + Thread.currentThread() + " that has not called Looper.prepare()");
    }

    public static Handler createAsync(Looper looper) {
        return createAsync(looper, null);
    }

    public static Handler createAsync(Looper looper, Callback callback) {
        return new Handler(looper, callback, true);
    }

    public void handleMessage(Message message) {}

    public void dispatchMessage(Message message) {
        if (message.callback != null) message.callback.run();
        else if (mCallback == null || !mCallback.handleMessage(message)) handleMessage(message);
    }

    public final Looper getLooper() {
        return mLooper;
    }

    public final Message obtainMessage() {
        return Message.obtain(this);
    }

    public final Message obtainMessage(int what) {
        return Message.obtain(this, what);
    }

    public final Message obtainMessage(int what, Object obj) {
        return Message.obtain(this, what, obj);
    }

    public final Message obtainMessage(int what, int arg1, int arg2) {
        return Message.obtain(this, what, arg1, arg2);
    }

    public final Message obtainMessage(int what, int arg1, int arg2, Object obj) {
        return Message.obtain(this, what, arg1, arg2, obj);
    }

    public final boolean post(Runnable task) {
        return postDelayed(task, 0);
    }

    public final boolean postDelayed(Runnable task, long delayMillis) {
        return postDelayed(task, null, delayMillis);
    }

    public final boolean postDelayed(Runnable task, Object token, long delayMillis) {
        return sendMessageDelayed(messageOf(task, token), delayMillis);
    }

    public final boolean postAtTime(Runnable task, long uptimeMillis) {
        return postAtTime(task, null, uptimeMillis);
    }

    public final boolean postAtTime(Runnable task, Object token, long uptimeMillis) {
        return sendMessageAtTime(messageOf(task, token), uptimeMillis);
    }

    public final boolean postAtFrontOfQueue(Runnable task) {
        return sendMessageAtFrontOfQueue(messageOf(task, null));
    }

    private Message messageOf(Runnable task, Object token) {
        Message message = Message.obtain(this, task);
        message.obj = token;
        return message;
    }

    public final boolean sendMessage(Message message) {
        return sendMessageDelayed(message, 0);
    }

    public final boolean sendEmptyMessage(int what) {
        return sendEmptyMessageDelayed(what, 0);
    }

    public final boolean sendEmptyMessageDelayed(int what, long delayMillis) {
        return sendMessageDelayed(obtainMessage(what), delayMillis);
    }

    public final boolean sendEmptyMessageAtTime(int what, long uptimeMillis) {
        return sendMessageAtTime(obtainMessage(what), uptimeMillis);
    }

    public final boolean sendMessageDelayed(Message message, long delayMillis) {
        // The clock may still stand at 0, which would mean the front of the queue.
        return sendMessageAtTime(message, Math.max(1, SystemClock.uptimeMillis()) + Math.max(0, delayMillis));
    }

    public boolean sendMessageAtTime(Message message, long uptimeMillis) {
        return enqueue(message, uptimeMillis);
    }

    public final boolean sendMessageAtFrontOfQueue(Message message) {
        return enqueue(message, 0);
    }

    private boolean enqueue(Message message, long when) {
        message.target = this;
        if (mAsynchronous) message.setAsynchronous(true);
        return mQueue.enqueue(message, when);
    }

    public final void removeCallbacks(Runnable task) {
        removeCallbacks(task, null);
    }

    public final void removeCallbacks(Runnable task, Object token) {
        mQueue.remove(own(token).and(message -> task != null && message.callback == task));
    }

    public final void removeMessages(int what) {
        removeMessages(what, null);
    }

    public final void removeMessages(int what, Object token) {
        mQueue.remove(own(token).and(message -> message.what == what));
    }

    public final void removeCallbacksAndMessages(Object token) {
        mQueue.remove(own(token));
    }

    public final boolean hasMessages(int what) {
        return hasMessages(what, null);
    }

    public final boolean hasMessages(int what, Object token) {
        return mQueue.has(own(token).and(message -> message.what == what));
    }

    public final boolean hasCallbacks(Runnable task) {
        return mQueue.has(own(null).and(message -> message.callback == task));
    }

    private Predicate<Message> own(Object token) {
        return message -> message.target == this && (token == null || message.obj == token);
    }

    @Override
    public String toString() {
        return "Handler (" + getClass().getName() + ") {" + Integer.toHexString(System.identityHashCode(this)) + "}";
    }
}
