package java.util;

/** LinkedList.reversed must answer a LinkedList, so this overrides all that touches the links it never uses. */
@SuppressWarnings("serial")
final class ReversedLinkedList<E> extends LinkedList<E> {
    private final List<E> list;
    private final Deque<E> deque;

    ReversedLinkedList(LinkedList<E> base) {
        list = ReversedList.of(base);
        deque = new ReversedDeque<>(base);
    }

    @Override
    public int size() {
        return list.size();
    }

    @Override
    public void clear() {
        list.clear();
    }

    @Override
    public E get(int index) {
        return list.get(index);
    }

    @Override
    public E set(int index, E element) {
        return list.set(index, element);
    }

    @Override
    public boolean add(E element) {
        return list.add(element);
    }

    @Override
    public void add(int index, E element) {
        list.add(index, element);
    }

    @Override
    public boolean addAll(Collection<? extends E> elements) {
        return list.addAll(elements);
    }

    @Override
    public boolean addAll(int index, Collection<? extends E> elements) {
        return list.addAll(index, elements);
    }

    @Override
    public E remove(int index) {
        return list.remove(index);
    }

    @Override
    public boolean remove(Object element) {
        return list.remove(element);
    }

    @Override
    public int indexOf(Object element) {
        return list.indexOf(element);
    }

    @Override
    public int lastIndexOf(Object element) {
        return list.lastIndexOf(element);
    }

    @Override
    public ListIterator<E> listIterator(int index) {
        return list.listIterator(index);
    }

    @Override
    public Spliterator<E> spliterator() {
        return list.spliterator();
    }

    @Override
    public List<E> subList(int from, int to) {
        return list.subList(from, to);
    }

    @Override
    public Object[] toArray() {
        return list.toArray();
    }

    @Override
    public <T> T[] toArray(T[] array) {
        return list.toArray(array);
    }

    @Override
    public Iterator<E> descendingIterator() {
        return deque.descendingIterator();
    }

    @Override
    public void addFirst(E element) {
        deque.addFirst(element);
    }

    @Override
    public void addLast(E element) {
        deque.addLast(element);
    }

    @Override
    public E getFirst() {
        return deque.getFirst();
    }

    @Override
    public E getLast() {
        return deque.getLast();
    }

    @Override
    public E removeFirst() {
        return deque.removeFirst();
    }

    @Override
    public E removeLast() {
        return deque.removeLast();
    }

    @Override
    public E peek() {
        return deque.peek();
    }

    @Override
    public E peekFirst() {
        return deque.peekFirst();
    }

    @Override
    public E peekLast() {
        return deque.peekLast();
    }

    @Override
    public E poll() {
        return deque.poll();
    }

    @Override
    public E pollFirst() {
        return deque.pollFirst();
    }

    @Override
    public E pollLast() {
        return deque.pollLast();
    }

    @Override
    public boolean removeLastOccurrence(Object element) {
        return deque.removeLastOccurrence(element);
    }

    @Override
    public Object clone() {
        return new LinkedList<>(list);
    }
}
