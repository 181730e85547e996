package android.util;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A map in two arrays, in the order of its keys' hash codes. */
public final class ArrayMap<K, V> extends AbstractMap<K, V> {
    private int[] mHashes = HashOrder.NO_HASHES;
    private Object[] mArray = HashOrder.NO_OBJECTS;
    private int mSize;

    public ArrayMap() {}

    public ArrayMap(int capacity) {
        ensureCapacity(capacity);
    }

    public ArrayMap(ArrayMap<K, V> entries) {
        if (entries != null) putAll(entries);
    }

    private void resize(int capacity) {
        mHashes = capacity == 0 ? HashOrder.NO_HASHES : Arrays.copyOf(mHashes, capacity);
        mArray = capacity == 0 ? HashOrder.NO_OBJECTS : Arrays.copyOf(mArray, 2 * capacity);
    }

    public void ensureCapacity(int capacity) {
        if (capacity > mHashes.length) resize(capacity);
    }

    public int indexOfKey(Object key) {
        return HashOrder.search(mHashes, mArray, 2, mSize, key, Objects.hashCode(key));
    }

    public int indexOfValue(Object value) {
        for (int i = 0; i < mSize; i++) {
            if (Objects.equals(value, valueAt(i))) return i;
        }
        return -1;
    }

    @SuppressWarnings("unchecked")
    public K keyAt(int index) {
        return (K) mArray[2 * Tables.checkIndex(index, mSize)];
    }

    @SuppressWarnings("unchecked")
    public V valueAt(int index) {
        return (V) mArray[2 * Tables.checkIndex(index, mSize) + 1];
    }

    public V setValueAt(int index, V value) {
        V previous = valueAt(index);
        mArray[2 * index + 1] = value;
        return previous;
    }

    public V removeAt(int index) {
        V removed = valueAt(index);
        int capacity = HashOrder.capacityAfterRemoval(mHashes.length, mSize);
        HashOrder.closeGap(mHashes, mArray, 2, mSize--, index);
        if (capacity != mHashes.length) resize(capacity);
        return removed;
    }

    public void putAll(ArrayMap<? extends K, ? extends V> entries) {
        putAll((Map<? extends K, ? extends V>) entries);
    }

    public boolean containsAll(Collection<?> keys) {
        return keySet().containsAll(keys);
    }

    public boolean removeAll(Collection<?> keys) {
        return keySet().removeAll(keys);
    }

    public boolean retainAll(Collection<?> keys) {
        return keySet().retainAll(keys);
    }

    @Override
    public void putAll(Map<? extends K, ? extends V> entries) {
        ensureCapacity(mSize + entries.size());
        super.putAll(entries);
    }

    @Override
    public V put(K key, V value) {
        int found = indexOfKey(key);
        if (found >= 0) return setValueAt(found, value);
        int index = ~found;
        if (mSize == mHashes.length) resize(HashOrder.grownCapacity(mSize));
        HashOrder.openGap(mHashes, mArray, 2, mSize++, index);
        mHashes[index] = Objects.hashCode(key);
        mArray[2 * index] = key;
        mArray[2 * index + 1] = value;
        return null;
    }

    @Override
    public V get(Object key) {
        int index = indexOfKey(key);
        return index < 0 ? null : valueAt(index);
    }

    @Override
    public boolean containsKey(Object key) {
        return indexOfKey(key) >= 0;
    }

    @Override
    public V remove(Object key) {
        int index = indexOfKey(key);
        return index < 0 ? null : removeAt(index);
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
    public Set<Map.Entry<K, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return mSize;
            }

            @Override
            public Iterator<Map.Entry<K, V>> iterator() {
                return new Entries();
            }
        };
    }

    private final class Entries extends HashOrder.Cursor<Map.Entry<K, V>> {
        Entries() {
            super(mSize);
        }

        @Override
        @SuppressWarnings("serial")
        Map.Entry<K, V> at(int index) {
            return new SimpleEntry<>(keyAt(index), valueAt(index)) {
                @Override
                public V setValue(V value) {
                    put(getKey(), value);
                    return super.setValue(value);
                }
            };
        }

        @Override
        void removeAt(int index) {
            ArrayMap.this.removeAt(index);
        }
    }
}
