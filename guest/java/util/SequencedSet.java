package java.util;

/** A set with a first and a last element, as on Android 15. */
public interface SequencedSet<E> extends SequencedCollection<E>, Set<E> {
    @Override
    SequencedSet<E> reversed();
}
