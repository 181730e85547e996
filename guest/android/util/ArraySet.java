package android.util;

import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.Objects;

/** A set in two arrays, in the order of hash codes. */
public final class ArraySet<E> extends AbstractSet<E> {
    private int[] mHashes = HashOrder.NO_HASHES;
    private Object[] mArray = HashOrder.NO_OBJECTS;
    private int mSize;

    public ArraySet() {}

    public ArraySet(int capacity) {
        resize(capacity);
    }

    public ArraySet(ArraySet<E> elements) {
        this((Collection<E>) elements);
    }

    public ArraySet(Collection<? extends E> elements) {
        if (elements != null) addAll(elements);
    }

    public ArraySet(E[] elements) {
        if (elements != null) Collections.addAll(this, elements);
    }

    private void resize(int capacity) {
        mHashes = capacity == 0 ? HashOrder.NO_HASHES : Arrays.copyOf(mHashes, capacity);
        mArray = capacity == 0 ? HashOrder.NO_OBJECTS : Arrays.copyOf(mArray, capacity);
    }

    public void ensureCapacity(int capacity) {
        if (capacity > mHashes.length) resize(capacity);
    }

    public int indexOf(Object element) {
        return HashOrder.search(mHashes, mArray, 1, mSize, element, Objects.hashCode(element));
    }

    @SuppressWarnings("unchecked")
    public E valueAt(int index) {
        return (E) mArray[Tables.checkIndex(index, mSize)];
    }

    public E removeAt(int index) {
        E removed = valueAt(index);
        int capacity = HashOrder.capacityAfterRemoval(mHashes.length, mSize);
        HashOrder.closeGap(mHashes, mArray, 1, mSize--, index);
        if (capacity != mHashes.length) resize(capacity);
        return removed;
    }

    public void addAll(ArraySet<? extends E> elements) {
        addAll((Collection<? extends E>) elements);
    }

    public boolean removeAll(ArraySet<? extends E> elements) {
        return removeAll((Collection<?>) elements);
    }

    @Override
    public boolean addAll(Collection<? extends E> elements) {
        ensureCapacity(mSize + elements.size());
        return super.addAll(elements);
    }

    @Override
    public boolean add(E element) {
        int index = ~indexOf(element);
        if (index < 0) return false;
        if (mSize == mHashes.length) resize(HashOrder.grownCapacity(mSize));
        HashOrder.openGap(mHashes, mArray, 1, mSize++, index);
        mHashes[index] = Objects.hashCode(element);
        mArray[index] = element;
        return true;
    }

    @Override
    public boolean contains(Object element) {
        return indexOf(element) >= 0;
    }

    @Override
    public boolean remove(Object element) {
        int index = indexOf(element);
        if (index >= 0) removeAt(index);
        return index >= 0;
    }

    @Override
    public void clear() {
        mSize = 0;
        resize(0);
    }

    @Override
    public int size() {
        return mSize;
    }

    @Override
    public Iterator<E> iterator() {
        return new HashOrder.Cursor<>(mSize) {
            @Override
            E at(int index) {
                return valueAt(index);
            }

            @Override
            void removeAt(int index) {
                ArraySet.this.removeAt(index);
            }
        };
    }

    @Override
    public String toString() {
        String listed = super.toString();
        return '{' + listed.substring(1, listed.length() - 1) + '}';
    }
}
