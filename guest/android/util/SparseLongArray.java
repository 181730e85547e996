package android.util;

/** Maps ints to longs in two sorted arrays. */
public class SparseLongArray extends PrimitiveTable<long[]> implements Cloneable {
    public SparseLongArray() {
        this(0);
    }

    public SparseLongArray(int capacity) {
        super(long[].class, capacity);
    }

    public long get(int key) {
        return get(key, 0);
    }

    public long get(int key, long fallback) {
        int index = indexOfKey(key);
        return index < 0 ? fallback : mValues[index];
    }

    public void put(int key, long value) {
        int index = slotFor(key);
        mValues[index] = value;
    }

    public void append(int key, long value) {
        put(key, value);
    }

    public long valueAt(int index) {
        return mValues[Tables.checkIndex(index, size())];
    }

    public void setValueAt(int index, long value) {
        mValues[Tables.checkIndex(index, size())] = value;
    }

    public int indexOfValue(long value) {
        for (int i = 0; i < size(); i++) {
            if (mValues[i] == value) return i;
        }
        return -1;
    }

    @Override
    public SparseLongArray clone() {
        return (SparseLongArray) copy();
    }
}
