package java.util;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.io.Refusals;

// Android 15's sequenced collections. javac does not know that the targets are sequenced, so the patches stand in for
// them in return types.

@Patch(List.class)
@SuppressWarnings("unchecked")
interface ListPatch<E> extends SequencedCollection<E> {
    @Override
    default ListPatch<E> reversed() {
        return (ListPatch<E>) ReversedList.of((List<E>) this);
    }

    @Override
    default void addFirst(E element) {
        ((List<E>) this).add(0, element);
    }

    @Override
    default void addLast(E element) {
        add(element);
    }

    @Override
    default E getFirst() {
        if (isEmpty()) throw new NoSuchElementException();
        return ((List<E>) this).get(0);
    }

    @Override
    default E getLast() {
        if (isEmpty()) throw new NoSuchElementException();
        return ((List<E>) this).get(size() - 1);
    }

    @Override
    default E removeFirst() {
        if (isEmpty()) throw new NoSuchElementException();
        return ((List<E>) this).remove(0);
    }

    @Override
    default E removeLast() {
        if (isEmpty()) throw new NoSuchElementException();
        return ((List<E>) this).remove(size() - 1);
    }
}

@Patch(Deque.class)
@SuppressWarnings("unchecked")
interface DequePatch<E> extends SequencedCollection<E> {
    @Override
    default DequePatch<E> reversed() {
        return (DequePatch<E>) (Object) new ReversedDeque<>((Deque<E>) this);
    }
}

@Patch(LinkedList.class)
@SuppressWarnings("unchecked")
abstract class LinkedListPatch<E> implements ListPatch<E>, DequePatch<E> {
    @Override
    public LinkedListPatch<E> reversed() {
        return (LinkedListPatch<E>) (Object) new ReversedLinkedList<>((LinkedList<E>) (Object) this);
    }
}

@Patch(SortedSet.class)
@SuppressWarnings("unchecked")
interface SortedSetPatch<E> extends SequencedSet<E> {
    @Override
    default SortedSetPatch<E> reversed() {
        throw Refusals.unsupported("reversed() of a SortedSet that is not a NavigableSet");
    }

    @Override
    default E getLast() {
        return ((SortedSet<E>) this).last();
    }

    @Override
    default E removeLast() {
        E last = getLast();
        remove(last);
        return last;
    }
}

@Patch(NavigableSet.class)
@SuppressWarnings("unchecked")
interface NavigableSetPatch<E> extends SortedSetPatch<E> {
    @Override
    default NavigableSetPatch<E> reversed() {
        return (NavigableSetPatch<E>) ((NavigableSet<E>) this).descendingSet();
    }
}

@Patch(SortedMap.class)
interface SortedMapPatch<K, V> extends SequencedMap<K, V> {
    @Override
    default SortedMapPatch<K, V> reversed() {
        throw Refusals.unsupported("reversed() of a SortedMap that is not a NavigableMap");
    }
}

@Patch(NavigableMap.class)
@SuppressWarnings("unchecked")
interface NavigableMapPatch<K, V> extends SortedMapPatch<K, V> {
    @Override
    default NavigableMapPatch<K, V> reversed() {
        return (NavigableMapPatch<K, V>) ((NavigableMap<K, V>) this).descendingMap();
    }
}

@Patch(LinkedHashMap.class)
@SuppressWarnings({"unchecked", "serial"})
abstract class LinkedHashMapPatch<K, V> extends HashMap<K, V> implements SequencedMap<K, V> {
    @Alias transient LinkedHashMap.Entry<K, V> head;
    @Alias transient LinkedHashMap.Entry<K, V> tail;

    public static <K, V> LinkedHashMap<K, V> newLinkedHashMap(int mappings) {
        return new LinkedHashMap<>(HashMapPatch.capacityFor(mappings));
    }

    @Override
    public SequencedMap<K, V> reversed() {
        return new SequencedViews.ReversedMap<>((LinkedHashMap<K, V>) (Object) this);
    }

    @Override
    public V putFirst(K key, V value) {
        return putAtEnd(key, value, true);
    }

    @Override
    public V putLast(K key, V value) {
        return putAtEnd(key, value, false);
    }

    private V putAtEnd(K key, V value, boolean first) {
        // The entry must be in its place before removeEldestEntry is asked.
        int sizeBefore = size;
        V previous = putVal(hash(key), key, value, false, false);
        LinkedHashMap.Entry<K, V> entry = (LinkedHashMap.Entry<K, V>) getNode(key);
        afterNodeRemoval(entry);
        entry.before = first ? null : tail;
        entry.after = first ? head : null;
        if (entry.before == null) head = entry;
        else entry.before.after = entry;
        if (entry.after == null) tail = entry;
        else entry.after.before = entry;
        modCount++;
        if (size > sizeBefore) afterNodeInsertion(true);
        return previous;
    }
}

@Patch(HashMap.class)
final class HashMapPatch {
    public static <K, V> HashMap<K, V> newHashMap(int mappings) {
        return new HashMap<>(capacityFor(mappings));
    }

    static int capacityFor(int mappings) {
        if (mappings < 0) throw new IllegalArgumentException("Negative number of mappings: " + mappings);
        return (int) Math.ceil(mappings / (double) HashMap.DEFAULT_LOAD_FACTOR);
    }
}

@Patch(HashSet.class)
@SuppressWarnings("serial")
abstract class HashSetPatch<E> extends AbstractSet<E> {
    @Alias private transient HashMap<E, Object> map;
    @Alias private static Object PRESENT;

    public static <E> HashSet<E> newHashSet(int elements) {
        return new HashSet<>(HashMapPatch.capacityFor(elements));
    }

    @SuppressWarnings("unchecked")
    final SequencedMap<E, Object> linkedMap() {
        return (SequencedMap<E, Object>) map;
    }

    static Object presence() {
        return PRESENT;
    }
}

@Patch(LinkedHashSet.class)
abstract class LinkedHashSetPatch<E> extends HashSetPatch<E> implements SequencedSet<E> {
    public static <E> LinkedHashSet<E> newLinkedHashSet(int elements) {
        return new LinkedHashSet<>(HashMapPatch.capacityFor(elements));
    }

    @Override
    public SequencedSet<E> reversed() {
        return new SequencedViews.ReversedSet<>(this, linkedMap());
    }

    @Override
    public void addFirst(E element) {
        linkedMap().putFirst(element, presence());
    }

    @Override
    public void addLast(E element) {
        linkedMap().putLast(element, presence());
    }
}
