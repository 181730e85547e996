package android.util;

import java.util.Arrays;
import java.util.Objects;

/** Maps ints to objects in two sorted arrays. */
public class SparseArray<E> extends ObjectTable<int[], E> implements Cloneable {
    public SparseArray() {
        this(0);
    }

    public SparseArray(int capacity) {
        super(int[].class, capacity);
    }

    private int search(int key) {
        return Arrays.binarySearch(mKeys, 0, mSize, key);
    }

    public E get(int key) {
        return get(key, null);
    }

    public E get(int key, E fallback) {
        return valueOr(search(key), fallback);
    }

    public void put(int key, E value) {
        int index = slotFor(search(key));
        mKeys[index] = key;
        mValues[index] = value;
    }

    public void append(int key, E value) {
        put(key, value);
    }

    public void delete(int key) {
        int index = search(key);
        if (index >= 0) removeAt(index);
    }

    public void remove(int key) {
        delete(key);
    }

    public int keyAt(int index) {
        return mKeys[Tables.checkIndex(index, size())];
    }

    public int indexOfKey(int key) {
        compact();
        return search(key);
    }

    public void set(int key, E value) {
        put(key, value);
    }

    public boolean contains(int key) {
        return indexOfKey(key) >= 0;
    }

    public void removeAtRange(int index, int count) {
        for (int i = index, end = Math.min(mSize, index + count); i < end; i++) removeAt(i);
    }

    public boolean contentEquals(SparseArray<?> other) {
        return other != null
                && size() == other.size()
                && Arrays.equals(mKeys, 0, mSize, other.mKeys, 0, mSize)
                && Arrays.equals(mValues, 0, mSize, other.mValues, 0, mSize);
    }

    public int contentHashCode() {
        int hash = 0;
        for (int i = 0; i < size(); i++) hash = 31 * (31 * hash + mKeys[i]) + Objects.hashCode(mValues[i]);
        return hash;
    }

    @Override
    @SuppressWarnings("unchecked")
    public SparseArray<E> clone() {
        return (SparseArray<E>) copy();
    }
}
