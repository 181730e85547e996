package java.util;

/** A view of a list, last element first. */
class ReversedList<E> extends AbstractList<E> {
    private final List<E> base;

    private ReversedList(List<E> base) {
        this.base = base;
    }

    static <E> List<E> of(List<E> list) {
        if (list instanceof ReversedList<E> reversed) return reversed.base;
        return list instanceof RandomAccess ? new Indexed<>(list) : new ReversedList<>(list);
    }

    private int mirror(int index) {
        return size() - 1 - Objects.checkIndex(index, size());
    }

    private int mirrorGap(int index) {
        return size() - Objects.checkIndex(index, size() + 1);
    }

    @Override
    public int size() {
        return base.size();
    }

    @Override
    public E get(int index) {
        return base.get(mirror(index));
    }

    @Override
    public E set(int index, E element) {
        return base.set(mirror(index), element);
    }

    @Override
    public void add(int index, E element) {
        base.add(mirrorGap(index), element);
    }

    @Override
    public E remove(int index) {
        return base.remove(mirror(index));
    }

    @Override
    public void clear() {
        base.clear();
    }

    @Override
    public List<E> subList(int from, int to) {
        Objects.checkFromToIndex(from, to, size());
        return of(base.subList(size() - to, size() - from));
    }

    @Override
    public Iterator<E> iterator() {
        return listIterator(0);
    }

    @Override
    public ListIterator<E> listIterator(int index) {
        return new Cursor(base.listIterator(mirrorGap(index)));
    }

    private final class Cursor implements ListIterator<E> {
        private final ListIterator<E> inBase;
        /** After an add, the base's cursor has stepped back over the new element and would let it be changed. */
        private boolean justAdded;

        Cursor(ListIterator<E> inBase) {
            this.inBase = inBase;
        }

        @Override
        public boolean hasNext() {
            return inBase.hasPrevious();
        }

        @Override
        public boolean hasPrevious() {
            return inBase.hasNext();
        }

        @Override
        public E next() {
            justAdded = false;
            return inBase.previous();
        }

        @Override
        public E previous() {
            justAdded = false;
            return inBase.next();
        }

        @Override
        public int nextIndex() {
            return size() - inBase.nextIndex();
        }

        @Override
        public int previousIndex() {
            return nextIndex() - 1;
        }

        @Override
        public void add(E element) {
            inBase.add(element);
            inBase.previous();
            justAdded = true;
        }

        @Override
        public void set(E element) {
            if (justAdded) throw new IllegalStateException();
            inBase.set(element);
        }

        @Override
        public void remove() {
            if (justAdded) throw new IllegalStateException();
            inBase.remove();
        }
    }

    private static final class Indexed<E> extends ReversedList<E> implements RandomAccess {
        Indexed(List<E> base) {
            super(base);
        }
    }
}
