package java.util;

import java.util.function.Function;

/** The views of sequenced maps and of LinkedHashSet. */
final class SequencedViews {
    private SequencedViews() {}

    /** A map's keys or entries. */
    static class SetView<K, V, E> extends AbstractSet<E> implements SequencedSet<E> {
        private final SequencedMap<K, V> map;
        private final Function<Map<K, V>, Set<E>> viewOf;

        SetView(SequencedMap<K, V> map, Function<Map<K, V>, Set<E>> viewOf) {
            this.map = map;
            this.viewOf = viewOf;
        }

        @Override
        public SequencedSet<E> reversed() {
            return new SetView<>(map.reversed(), viewOf);
        }

        @Override
        public Iterator<E> iterator() {
            return viewOf.apply(map).iterator();
        }

        @Override
        public boolean contains(Object element) {
            return viewOf.apply(map).contains(element);
        }

        @Override
        public boolean remove(Object element) {
            return viewOf.apply(map).remove(element);
        }

        @Override
        public int size() {
            return map.size();
        }
    }

    static final class Values<V> extends AbstractCollection<V> implements SequencedCollection<V> {
        private final SequencedMap<?, V> map;

        Values(SequencedMap<?, V> map) {
            this.map = map;
        }

        @Override
        public SequencedCollection<V> reversed() {
            return new Values<>(map.reversed());
        }

        @Override
        public Iterator<V> iterator() {
            return map.values().iterator();
        }

        @Override
        public int size() {
            return map.size();
        }
    }

    /** A LinkedHashSet, last element first. */
    static final class ReversedSet<E> extends SetView<E, Object, E> {
        private final SequencedSet<E> base;

        ReversedSet(SequencedSet<E> base, SequencedMap<E, Object> map) {
            super(map.reversed(), Map::keySet);
            this.base = base;
        }

        @Override
        public SequencedSet<E> reversed() {
            return base;
        }

        @Override
        public boolean add(E element) {
            return base.add(element);
        }

        @Override
        public void addFirst(E element) {
            base.addLast(element);
        }

        @Override
        public void addLast(E element) {
            base.addFirst(element);
        }
    }

    /** A LinkedHashMap, newest entry first. */
    static final class ReversedMap<K, V> extends AbstractMap<K, V> implements SequencedMap<K, V> {
        private final LinkedHashMap<K, V> base;

        ReversedMap(LinkedHashMap<K, V> base) {
            this.base = base;
        }

        @Override
        @SuppressWarnings("unchecked")
        public SequencedMap<K, V> reversed() {
            return (SequencedMap<K, V>) base;
        }

        @Override
        public V get(Object key) {
            return base.get(key);
        }

        @Override
        public boolean containsKey(Object key) {
            return base.containsKey(key);
        }

        @Override
        public V put(K key, V value) {
            return base.put(key, value);
        }

        @Override
        public V putFirst(K key, V value) {
            return reversed().putLast(key, value);
        }

        @Override
        public V putLast(K key, V value) {
            return reversed().putFirst(key, value);
        }

        @Override
        public V remove(Object key) {
            return base.remove(key);
        }

        @Override
        public Set<Map.Entry<K, V>> entrySet() {
            return new AbstractSet<>() {
                @Override
                public Iterator<Map.Entry<K, V>> iterator() {
                    return new BackwardEntries<>(base);
                }

                @Override
                public int size() {
                    return base.size();
                }
            };
        }
    }

    private static final class BackwardEntries<K, V> implements Iterator<Map.Entry<K, V>> {
        private final LinkedHashMap<K, V> map;
        private LinkedHashMap.Entry<K, V> upcoming;
        private LinkedHashMap.Entry<K, V> removable;
        private int expectedChanges;

        BackwardEntries(LinkedHashMap<K, V> map) {
            this.map = map;
            upcoming = map.tail;
            expectedChanges = map.modCount;
        }

        @Override
        public boolean hasNext() {
            return upcoming != null;
        }

        @Override
        public Map.Entry<K, V> next() {
            if (map.modCount != expectedChanges) throw new ConcurrentModificationException();
            if (upcoming == null) throw new NoSuchElementException();
            removable = upcoming;
            upcoming = upcoming.before;
            return removable;
        }

        @Override
        public void remove() {
            if (removable == null) throw new IllegalStateException();
            if (map.modCount != expectedChanges) throw new ConcurrentModificationException();
            // Removal through the map may replace tree nodes, which would strand this iterator.
            map.removeNode(removable.hash, removable.key, null, false, false);
            removable = null;
            expectedChanges = map.modCount;
        }
    }
}
