package android.util;

import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;

/**
 * What ArrayMap and ArraySet share: sorted hash codes, and an array that holds {@code width} objects for each, the key
 * first. Capacities follow Android's rules.
 */
final class HashOrder {
    static final int[] NO_HASHES = {};
    static final Object[] NO_OBJECTS = {};
    private static final int SMALL = 4;

    private HashOrder() {}

    /** The key's index, or the complement of where it belongs: after the others with its hash. */
    static int search(int[] hashes, Object[] objects, int width, int size, Object key, int hash) {
        int middle = Arrays.binarySearch(hashes, 0, size, hash);
        if (middle < 0) return middle;
        int index = middle;
        while (index > 0 && hashes[index - 1] == hash) index--;
        for (; index < size && hashes[index] == hash; index++) {
            if (Objects.equals(key, objects[index * width])) return index;
        }
        return ~index;
    }

    static int grownCapacity(int size) {
        return size < SMALL ? SMALL : size < 2 * SMALL ? 2 * SMALL : size + size / 2;
    }

    /** The capacity to keep when an entry is about to be removed from {@code size}. */
    static int capacityAfterRemoval(int capacity, int size) {
        if (size == 1) return 0;
        if (capacity <= 2 * SMALL || size >= capacity / 3) return capacity;
        return size > 2 * SMALL ? size + size / 2 : 2 * SMALL;
    }

    static void openGap(int[] hashes, Object[] objects, int width, int size, int index) {
        System.arraycopy(hashes, index, hashes, index + 1, size - index);
        System.arraycopy(objects, index * width, objects, (index + 1) * width, (size - index) * width);
    }

    static void closeGap(int[] hashes, Object[] objects, int width, int size, int index) {
        Tables.closeGap(hashes, size, index);
        System.arraycopy(objects, (index + 1) * width, objects, index * width, (size - index - 1) * width);
        Arrays.fill(objects, (size - 1) * width, size * width, null);
    }

    /** Walks a container by index. */
    abstract static class Cursor<E> implements Iterator<E> {
        private int remaining;
        private int next;
        private boolean canRemove;

        Cursor(int size) {
            remaining = size;
        }

        abstract E at(int index);

        abstract void removeAt(int index);

        @Override
        public boolean hasNext() {
            return remaining > 0;
        }

        @Override
        public E next() {
            if (remaining == 0) throw new NoSuchElementException();
            remaining--;
            canRemove = true;
            return at(next++);
        }

        @Override
        public void remove() {
            if (!canRemove) throw new IllegalStateException();
            canRemove = false;
            removeAt(--next);
        }
    }
}
