package java.util;

/** A map with a first and a last entry, as on Android 15. */
public interface SequencedMap<K, V> extends Map<K, V> {
    SequencedMap<K, V> reversed();

    default Map.Entry<K, V> firstEntry() {
        return isEmpty() ? null : new AbstractMap.SimpleImmutableEntry<>(entrySet().iterator().next());
    }

    default Map.Entry<K, V> lastEntry() {
        return reversed().firstEntry();
    }

    default Map.Entry<K, V> pollFirstEntry() {
        Map.Entry<K, V> first = firstEntry();
        if (first != null) remove(first.getKey());
        return first;
    }

    default Map.Entry<K, V> pollLastEntry() {
        return reversed().pollFirstEntry();
    }

    default V putFirst(K key, V value) {
        throw new UnsupportedOperationException();
    }

    default V putLast(K key, V value) {
        throw new UnsupportedOperationException();
    }

    default SequencedSet<K> sequencedKeySet() {
        return new SequencedViews.SetView<>(this, Map::keySet);
    }

    default SequencedCollection<V> sequencedValues() {
        return new SequencedViews.Values<>(this);
    }

    default SequencedSet<Map.Entry<K, V>> sequencedEntrySet() {
        return new SequencedViews.SetView<>(this, Map::entrySet);
    }
}
