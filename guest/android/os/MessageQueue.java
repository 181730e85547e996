package android.os;

import android.util.Log;
import dexheap.android.Frames;
import java.util.ArrayList;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A list in the order of delivery. Its field names are Android's, since paths to leaks run through them. */
public final class MessageQueue {
    public interface IdleHandler {
        boolean queueIdle();
    }

    private final boolean mQuitAllowed;
    private final ArrayList<IdleHandler> mIdleHandlers = new ArrayList<>();
    private Message mMessages;
    private Message mLast;
    private boolean mQuitting;
    private boolean mOffersIdleTime;

    MessageQueue(boolean quitAllowed) {
        mQuitAllowed = quitAllowed;
        mOffersIdleTime = !quitAllowed;
    }

    /** For a queue whose delays a user would see: the time until its next message goes to the collector first. */
    public void offerIdleTime() {
        mOffersIdleTime = true;
    }

    public synchronized boolean isIdle() {
        return mMessages == null || mMessages.when > SystemClock.uptimeMillis();
    }

    public synchronized void addIdleHandler(IdleHandler handler) {
        mIdleHandlers.add(Objects.requireNonNull(handler, "Can't add a null IdleHandler"));
    }

    public synchronized void removeIdleHandler(IdleHandler handler) {
        mIdleHandlers.remove(handler);
    }

    /** A time of 0 means the front of the queue. */
    synchronized boolean enqueue(Message message, long when) {
        if (message.isInUse()) throw new IllegalStateException(message + " This message is already in use.");
        if (mQuitting) {
            Log.w("MessageQueue", message.target + " sending message to a Handler on a dead thread");
            return false;
        }
        message.flags |= Message.IN_USE;
        message.when = when;
        Message before = when != 0 && mLast != null && mLast.when <= when ? mLast : null;
        if (before == null && when != 0) {
            for (Message each = mMessages; each != null && each.when <= when; each = each.next) before = each;
        }
        message.next = before == null ? mMessages : before.next;
        if (before == null) mMessages = message;
        else before.next = message;
        if (message.next == null) mLast = message;
        notifyAll();
        return true;
    }

    /** Null once the queue has quit. An interrupt does not end the wait, and stays set. */
    Message next() {
        if (isIdle()) runIdleHandlers();
        boolean wasInterrupted = false;
        synchronized (this) {
            if (mOffersIdleTime && mMessages != null) Frames.offerIdleTime(nanosUntilDue() / 1e6);
            while (isIdle() && !mQuitting) {
                try {
                    if (mMessages == null) wait();
                    else TimeUnit.NANOSECONDS.timedWait(this, nanosUntilDue());
                } catch (InterruptedException interrupt) {
                    wasInterrupted = true;
                }
            }
            if (wasInterrupted) Thread.currentThread().interrupt();
            Message first = mMessages;
            if (first == null) return null;
            mMessages = first.next;
            if (mMessages == null) mLast = null;
            first.next = null;
            return first;
        }
    }

    private long nanosUntilDue() {
        return TimeUnit.MILLISECONDS.toNanos(Math.max(0, mMessages.when)) - System.nanoTime();
    }

    private void runIdleHandlers() {
        IdleHandler[] handlers;
        synchronized (this) {
            if (mIdleHandlers.isEmpty() || mQuitting) return;
            handlers = mIdleHandlers.toArray(new IdleHandler[0]);
        }
        for (IdleHandler handler : handlers) {
            if (!handler.queueIdle()) removeIdleHandler(handler);
        }
    }

    synchronized boolean has(Predicate<Message> test) {
        Message each = mMessages;
        while (each != null && !test.test(each)) each = each.next;
        return each != null;
    }

    synchronized void remove(Predicate<Message> test) {
        mLast = null;
        for (Message each = mMessages, following; each != null; each = following) {
            following = each.next;
            if (!test.test(each)) {
                mLast = each;
                continue;
            }
            if (mLast == null) mMessages = following;
            else mLast.next = following;
            each.clear();
        }
    }

    synchronized void quit(boolean deliversWhatIsDue) {
        if (!mQuitAllowed) throw new IllegalStateException("Main thread not allowed to quit.");
        if (mQuitting) return;
        mQuitting = true;
        long now = SystemClock.uptimeMillis();
        remove(message -> !deliversWhatIsDue || message.when > now);
        notifyAll();
    }
}
