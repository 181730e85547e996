package java.lang;

import dexheap.vm.ArrayMemory;
import dexheap.vm.Classes;
import dexheap.vm.Raw;
import dexheap.vm.Threads;

/** The root class. It replaces the library's whole, because a patch class cannot redeclare its final methods. */
public class Object {
    public Object() {}

    public final native Class<?> getClass();

    public int hashCode() {
        return Raw.identityHash(this);
    }

    public boolean equals(Object other) {
        return this == other;
    }

    protected Object clone() throws CloneNotSupportedException {
        if (Raw.componentOf(Raw.recordOf(this)) != 0) return ArrayMemory.resized(this, Raw.length(this));
        return Classes.cloneInstance(this);
    }

    public String toString() {
        return getClass().getName() + '@' + Integer.toHexString(hashCode());
    }

    public final void notify() {
        Threads.signal(this, false);
    }

    public final void notifyAll() {
        Threads.signal(this, true);
    }

    public final void wait() throws InterruptedException {
        Threads.await(this, 0, 0);
    }

    public final void wait(long millis) throws InterruptedException {
        Threads.await(this, millis, 0);
    }

    public final void wait(long millis, int nanos) throws InterruptedException {
        Threads.await(this, millis, nanos);
    }

    protected void finalize() throws Throwable {}
}
