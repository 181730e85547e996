package android.util;

import java.util.Arrays;

/**
 * Sorted keys, in an array of type A, beside objects. A removal only marks its slot. Indices close up when they are
 * next read, which callers that remove several in a row rely on.
 */
abstract class ObjectTable<A, E> {
    private static final Object REMOVED = new Object();

    A mKeys;
    Object[] mValues;
    int mSize;
    private boolean mGarbage;

    ObjectTable(Class<A> keysType, int capacity) {
        mKeys = Tables.allocate(keysType, capacity);
        mValues = Tables.allocate(Object[].class, capacity);
    }

    public int size() {
        compact();
        return mSize;
    }

    public void clear() {
        Arrays.fill(mValues, 0, mSize, null);
        mSize = 0;
        mGarbage = false;
    }

    public E valueAt(int index) {
        return valueOr(Tables.checkIndex(index, size()), null);
    }

    public void setValueAt(int index, E value) {
        mValues[Tables.checkIndex(index, size())] = value;
    }

    /** Compares by identity. */
    public int indexOfValue(E value) {
        for (int i = 0; i < size(); i++) {
            if (mValues[i] == value) return i;
        }
        return -1;
    }

    public void removeAt(int index) {
        mValues[Tables.checkIndex(index, mSize)] = REMOVED;
        mGarbage = true;
    }

    @Override
    public String toString() {
        return Tables.describe(this, mKeys, mValues, size());
    }

    @SuppressWarnings("unchecked")
    final E valueOr(int index, E fallback) {
        return index < 0 || mValues[index] == REMOVED ? fallback : (E) mValues[index];
    }

    /** Turns the result of a binary search into the index at which to store the key and its value. */
    final int slotFor(int found) {
        if (found >= 0) return found;
        int index = ~found;
        if (index < mSize && mValues[index] == REMOVED) return index;
        if (mGarbage && mSize == mValues.length) {
            for (int i = 0; i < ~found; i++) {
                if (mValues[i] == REMOVED) index--;
            }
            compact();
        }
        mKeys = Tables.withGap(mKeys, mSize, index);
        mValues = Tables.withGap(mValues, mSize++, index);
        return index;
    }

    final void compact() {
        if (!mGarbage) return;
        int kept = 0;
        for (int start = 0, end; start < mSize; start = end + 1) {
            for (end = start; end < mSize && mValues[end] != REMOVED; ) end++;
            System.arraycopy(mKeys, start, mKeys, kept, end - start);
            System.arraycopy(mValues, start, mValues, kept, end - start);
            kept += end - start;
        }
        Arrays.fill(mValues, kept, mSize, null);
        mSize = kept;
        mGarbage = false;
    }

    @SuppressWarnings("unchecked")
    final Object copy() {
        try {
            ObjectTable<A, E> copy = (ObjectTable<A, E>) super.clone();
            copy.mKeys = Tables.copyOf(mKeys);
            copy.mValues = mValues.clone();
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
