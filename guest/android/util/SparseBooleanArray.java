package android.util;

import java.util.Arrays;

/** Maps ints to booleans in two sorted arrays. */
public class SparseBooleanArray extends PrimitiveTable<boolean[]> implements Cloneable {
    public SparseBooleanArray() {
        this(0);
    }

    public SparseBooleanArray(int capacity) {
        super(boolean[].class, capacity);
    }

    public boolean get(int key) {
        return get(key, false);
    }

    public boolean get(int key, boolean fallback) {
        int index = indexOfKey(key);
        return index < 0 ? fallback : mValues[index];
    }

    public void put(int key, boolean value) {
        int index = slotFor(key);
        mValues[index] = value;
    }

    public void append(int key, boolean value) {
        put(key, value);
    }

    public boolean valueAt(int index) {
        return mValues[Tables.checkIndex(index, size())];
    }

    public void setValueAt(int index, boolean value) {
        mValues[Tables.checkIndex(index, size())] = value;
    }

    public int indexOfValue(boolean value) {
        for (int i = 0; i < size(); i++) {
            if (mValues[i] == value) return i;
        }
        return -1;
    }

    @Override
    public SparseBooleanArray clone() {
        return (SparseBooleanArray) copy();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof SparseBooleanArray that
                && Arrays.equals(mKeys, 0, size(), that.mKeys, 0, that.size())
                && Arrays.equals(mValues, 0, size(), that.mValues, 0, that.size());
    }

    @Override
    public int hashCode() {
        int hash = size();
        for (int i = 0; i < size(); i++) hash = 31 * hash + mKeys[i] | (mValues[i] ? 1 : 0);
        return hash;
    }
}
