package android.util;

import java.util.Arrays;

/** Maps longs to objects in two sorted arrays. */
public class LongSparseArray<E> extends ObjectTable<long[], E> implements Cloneable {
    public LongSparseArray() {
        this(10);
    }

    public LongSparseArray(int capacity) {
        super(long[].class, capacity);
    }

    private int search(long key) {
        return Arrays.binarySearch(mKeys, 0, mSize, key);
    }

    public E get(long key) {
        return get(key, null);
    }

    public E get(long key, E fallback) {
        return valueOr(search(key), fallback);
    }

    public void put(long key, E value) {
        int index = slotFor(search(key));
        mKeys[index] = key;
        mValues[index] = value;
    }

    public void append(long key, E value) {
        put(key, value);
    }

    public void delete(long key) {
        int index = search(key);
        if (index >= 0) removeAt(index);
    }

    public void remove(long key) {
        delete(key);
    }

    public long keyAt(int index) {
        return mKeys[Tables.checkIndex(index, size())];
    }

    public int indexOfKey(long key) {
        compact();
        return search(key);
    }

    @Override
    @SuppressWarnings("unchecked")
    public LongSparseArray<E> clone() {
        return (LongSparseArray<E>) copy();
    }
}
