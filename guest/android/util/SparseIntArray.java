package android.util;

/** Maps ints to ints in two sorted arrays. */
public class SparseIntArray extends PrimitiveTable<int[]> implements Cloneable {
    public SparseIntArray() {
        this(0);
    }

    public SparseIntArray(int capacity) {
        super(int[].class, capacity);
    }

    public int get(int key) {
        return get(key, 0);
    }

    public int get(int key, int fallback) {
        int index = indexOfKey(key);
        return index < 0 ? fallback : mValues[index];
    }

    public void put(int key, int value) {
        int index = slotFor(key);
        mValues[index] = value;
    }

    public void append(int key, int value) {
        put(key, value);
    }

    public int valueAt(int index) {
        return mValues[Tables.checkIndex(index, size())];
    }

    public void setValueAt(int index, int value) {
        mValues[Tables.checkIndex(index, size())] = value;
    }

    public int indexOfValue(int value) {
        for (int i = 0; i < size(); i++) {
            if (mValues[i] == value) return i;
        }
        return -1;
    }

    @Override
    public SparseIntArray clone() {
        return (SparseIntArray) copy();
    }
}
