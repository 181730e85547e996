package android.util;

import java.util.Arrays;

/** Sorted int keys beside an array, of type A, of primitive values. */
abstract class PrimitiveTable<A> {
    int[] mKeys;
    A mValues;
    private int mSize;

    PrimitiveTable(Class<A> valuesType, int capacity) {
        mKeys = Tables.allocate(int[].class, capacity);
        mValues = Tables.allocate(valuesType, capacity);
    }

    public int size() {
        return mSize;
    }

    public void clear() {
        mSize = 0;
    }

    public int keyAt(int index) {
        return mKeys[Tables.checkIndex(index, mSize)];
    }

    public int indexOfKey(int key) {
        return Arrays.binarySearch(mKeys, 0, mSize, key);
    }

    public void delete(int key) {
        int index = indexOfKey(key);
        if (index >= 0) removeAt(index);
    }

    public void removeAt(int index) {
        Tables.closeGap(mKeys, mSize, Tables.checkIndex(index, mSize));
        Tables.closeGap(mValues, mSize--, index);
    }

    @Override
    public String toString() {
        return Tables.describe(this, mKeys, mValues, mSize);
    }

    /** The index of the key, which is added if need be. That may replace mValues. */
    final int slotFor(int key) {
        int index = indexOfKey(key);
        if (index >= 0) return index;
        mKeys = Tables.withGap(mKeys, mSize, ~index);
        mValues = Tables.withGap(mValues, mSize++, ~index);
        mKeys[~index] = key;
        return ~index;
    }

    @SuppressWarnings("unchecked")
    final Object copy() {
        try {
            PrimitiveTable<A> copy = (PrimitiveTable<A>) super.clone();
            copy.mKeys = mKeys.clone();
            copy.mValues = Tables.copyOf(mValues);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
