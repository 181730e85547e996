package java.util;

/** A view of a deque with its ends exchanged. */
final class ReversedDeque<E> extends AbstractCollection<E> implements Deque<E> {
    private final Deque<E> base;

    ReversedDeque(Deque<E> base) {
        this.base = base;
    }

    @Override
    public boolean add(E element) {
        base.addFirst(element);
        return true;
    }

    @Override
    public int size() {
        return base.size();
    }

    @Override
    public void clear() {
        base.clear();
    }

    @Override
    public boolean contains(Object element) {
        return base.contains(element);
    }

    @Override
    public Iterator<E> iterator() {
        return base.descendingIterator();
    }

    @Override
    public Iterator<E> descendingIterator() {
        return base.iterator();
    }

    @Override
    public void addFirst(E element) {
        base.addLast(element);
    }

    @Override
    public void addLast(E element) {
        base.addFirst(element);
    }

    @Override
    public void push(E element) {
        base.addLast(element);
    }

    @Override
    public boolean offer(E element) {
        return base.offerFirst(element);
    }

    @Override
    public boolean offerFirst(E element) {
        return base.offerLast(element);
    }

    @Override
    public boolean offerLast(E element) {
        return base.offerFirst(element);
    }

    @Override
    public E remove() {
        return base.removeLast();
    }

    @Override
    public E pop() {
        return base.removeLast();
    }

    @Override
    public E removeFirst() {
        return base.removeLast();
    }

    @Override
    public E removeLast() {
        return base.removeFirst();
    }

    @Override
    public E poll() {
        return base.pollLast();
    }

    @Override
    public E pollFirst() {
        return base.pollLast();
    }

    @Override
    public E pollLast() {
        return base.pollFirst();
    }

    @Override
    public E element() {
        return base.getLast();
    }

    @Override
    public E getFirst() {
        return base.getLast();
    }

    @Override
    public E getLast() {
        return base.getFirst();
    }

    @Override
    public E peek() {
        return base.peekLast();
    }

    @Override
    public E peekFirst() {
        return base.peekLast();
    }

    @Override
    public E peekLast() {
        return base.peekFirst();
    }

    @Override
    public boolean removeFirstOccurrence(Object element) {
        return base.removeLastOccurrence(element);
    }

    @Override
    public boolean removeLastOccurrence(Object element) {
        return base.removeFirstOccurrence(element);
    }
}
