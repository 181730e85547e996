package android.util;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Keeps the most recently used entries, up to a total size. It holds no lock while it calls create or entryRemoved. */
public class LruCache<K, V> {
    private static final float LOAD_FACTOR = 0.75f;

    private final LinkedHashMap<K, V> map = new LinkedHashMap<>(0, LOAD_FACTOR, true);
    private int size;
    private int maxSize;
    private int putCount;
    private int createCount;
    private int evictionCount;
    private int hitCount;
    private int missCount;

    public LruCache(int maxSize) {
        this.maxSize = positive(maxSize);
    }

    private static int positive(int maxSize) {
        if (maxSize <= 0) throw new IllegalArgumentException("maxSize <= 0");
        return maxSize;
    }

    protected int sizeOf(K key, V value) {
        return 1;
    }

    protected V create(K key) {
        return null;
    }

    protected void entryRemoved(boolean evicted, K key, V oldValue, V newValue) {}

    public final V get(K key) {
        V cached = lookUp(Objects.requireNonNull(key, "key == null"));
        if (cached != null) return cached;
        V created = create(key);
        if (created == null) return null;
        V rival = adopt(key, created);
        if (rival == null) trimToSize(maxSize);
        else entryRemoved(false, key, created, rival);
        return rival == null ? created : rival;
    }

    private synchronized V lookUp(K key) {
        V value = map.get(key);
        if (value == null) missCount++;
        else hitCount++;
        return value;
    }

    /** Answers the value that was put while this one was being created, which wins. */
    private synchronized V adopt(K key, V created) {
        createCount++;
        V rival = map.putIfAbsent(key, created);
        if (rival == null) size += weigh(key, created);
        return rival;
    }

    public final V put(K key, V value) {
        if (key == null || value == null) throw new NullPointerException("key == null || value == null");
        V previous = exchange(key, value);
        trimToSize(maxSize);
        return previous;
    }

    public final V remove(K key) {
        return exchange(Objects.requireNonNull(key, "key == null"), null);
    }

    /** A null value removes the entry. */
    private V exchange(K key, V value) {
        V previous;
        synchronized (this) {
            if (value != null) putCount++;
            size += weigh(key, value);
            previous = value == null ? map.remove(key) : map.put(key, value);
            size -= weigh(key, previous);
        }
        if (previous != null) entryRemoved(false, key, previous, value);
        return previous;
    }

    private int weigh(K key, V value) {
        int weight = value == null ? 0 : sizeOf(key, value);
        if (weight < 0) throw new IllegalStateException("Negative size: " + key + "=" + value);
        return weight;
    }

    public void resize(int maxSize) {
        synchronized (this) {
            this.maxSize = positive(maxSize);
        }
        trimToSize(maxSize);
    }

    public void trimToSize(int maxSize) {
        for (Map.Entry<K, V> evicted; (evicted = evictAbove(maxSize)) != null; ) {
            entryRemoved(true, evicted.getKey(), evicted.getValue(), null);
        }
    }

    private synchronized Map.Entry<K, V> evictAbove(int limit) {
        if (size < 0 || map.isEmpty() && size != 0) {
            throw new IllegalStateException(getClass().getName() + ".sizeOf() is reporting inconsistent results!");
        }
        if (size <= limit || map.isEmpty()) return null;
        Map.Entry<K, V> eldest = map.entrySet().iterator().next();
        map.remove(eldest.getKey());
        size -= weigh(eldest.getKey(), eldest.getValue());
        evictionCount++;
        return eldest;
    }

    /** The limit is below zero so that entries of no size go too. */
    public final void evictAll() {
        trimToSize(-1);
    }

    public final synchronized int size() {
        return size;
    }

    public final synchronized int maxSize() {
        return maxSize;
    }

    public final synchronized int hitCount() {
        return hitCount;
    }

    public final synchronized int missCount() {
        return missCount;
    }

    public final synchronized int createCount() {
        return createCount;
    }

    public final synchronized int putCount() {
        return putCount;
    }

    public final synchronized int evictionCount() {
        return evictionCount;
    }

    public final synchronized Map<K, V> snapshot() {
        return new LinkedHashMap<>(map);
    }

    @Override
    public final synchronized String toString() {
        long hitRate = 100L * hitCount / Math.max(1, hitCount + missCount);
        return "LruCache[maxSize=" + maxSize + ",hits=" + hitCount + ",misses=" + missCount + ",hitRate=" + hitRate + "%]";
    }
}
