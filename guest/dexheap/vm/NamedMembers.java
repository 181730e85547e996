package dexheap.vm;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The members of one class that have been asked for by name. As on Android, such a question loads only the types of
 * the members that may answer it, so it works in a class whose other members name missing types.
 */
public final class NamedMembers {
    private static final int FIELD = -1;

    /** The name is null for constructors. */
    private record Question(String name, int arity, boolean publicOnly) {}

    private final Class<?> owner;
    /** The copies that programs get share their accessors with these. */
    private final ConcurrentHashMap<Question, Object[]> answers = new ConcurrentHashMap<>();

    public NamedMembers(Class<?> owner) {
        this.owner = owner;
    }

    /** Null if there is none. */
    public Field field(String name, boolean publicOnly) {
        return (Field) answer(new Question(name, FIELD, publicOnly))[0];
    }

    public Method[] methods(String name, int arity, boolean publicOnly) {
        return (Method[]) answer(new Question(name, arity, publicOnly));
    }

    public Constructor<?>[] constructors(int arity, boolean publicOnly) {
        return (Constructor<?>[]) answer(new Question(null, arity, publicOnly));
    }

    private Object[] answer(Question question) {
        Object[] known = answers.get(question);
        if (known == null) answers.put(question, known = find(question.name, question.arity, question.publicOnly));
        return known;
    }

    private Object[] find(String name, int arity, boolean publicOnly) {
        if (arity == FIELD) {
            int slot = Members.fieldSlotNamed(owner, name, publicOnly);
            return new Field[] {slot < 0 ? null : Members.field(owner, slot)};
        }
        int[] slots = Members.executableSlotsNamed(owner, name, arity, publicOnly);
        Object[] found = name == null ? new Constructor<?>[slots.length] : new Method[slots.length];
        for (int i = 0; i < slots.length; i++) {
            found[i] = name == null ? Members.constructor(owner, slots[i]) : Members.method(owner, slots[i]);
        }
        return found;
    }
}
