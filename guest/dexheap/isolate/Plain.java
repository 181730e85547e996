package dexheap.isolate;

import dexheap.vm.Isolates;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Messages to and from those who lack this program's classes, as the nodes of src/isolates/messages/plain.ts. */
final class Plain {
    private static final int LIST = 0;
    private static final int SET = 1;
    private static final int MAP = 2;
    private static final int RECORD = 3;
    private static final int SHOWN_STEPS = 16;

    static final class Branch {
        final int kind;
        final int[] children;

        Branch(int kind, int[] children) {
            this.kind = kind;
            this.children = children;
        }
    }

    private final List<Object> values = new ArrayList<>();
    private final List<Object> nodes = new ArrayList<>();
    private final Map<Object, Integer> indices = new IdentityHashMap<>();

    private Plain() {}

    static Object[] flatten(Object message) {
        Plain plain = new Plain();
        plain.indexOf(message);
        for (int i = 0; i < plain.values.size(); i++) plain.nodes.add(plain.nodeOf(plain.values.get(i)));
        return plain.nodes.toArray();
    }

    @SuppressWarnings("unchecked")
    static Object build(Object[] nodes) {
        Object[] values = nodes.clone();
        for (int i = 0; i < nodes.length; i++) {
            if (nodes[i] instanceof Boolean flag) values[i] = flag.booleanValue();
            if (!(nodes[i] instanceof Branch branch)) continue;
            if (branch.kind == LIST) values[i] = new ArrayList<>();
            else values[i] = branch.kind == SET ? new LinkedHashSet<>() : new LinkedHashMap<>();
        }
        // From the leaves up, so that a collection is whole before it is hashed.
        for (int i = nodes.length - 1; i >= 0; i--) {
            if (!(nodes[i] instanceof Branch branch)) continue;
            int[] children = branch.children;
            for (int at = 0; at < children.length; at++) {
                if (branch.kind < MAP) ((Collection<Object>) values[i]).add(values[children[at]]);
                else ((Map<Object, Object>) values[i]).put(values[children[at]], values[children[++at]]);
            }
        }
        return values[0];
    }

    private int indexOf(Object value) {
        Integer known = indices.putIfAbsent(value, values.size());
        if (known != null) return known;
        values.add(value);
        return values.size() - 1;
    }

    private Object nodeOf(Object value) {
        if (value == null || value instanceof Boolean || value instanceof SendPort) return value;
        if (value instanceof TransferableBytes bytes) {
            return Isolates.hasBytes(bytes) ? value : refuse("its bytes have already been sent or taken");
        }
        if (value instanceof Enum<?> constant) return constant.name();
        if (value instanceof Character || value instanceof CharSequence) return value.toString();
        if (value instanceof Object[] array) return branch(LIST, Arrays.asList(array));
        if (value instanceof Collection<?> items) return branch(value instanceof Set ? SET : LIST, items);
        List<Object> items = new ArrayList<>();
        if (value instanceof boolean[] flags) {
            for (boolean flag : flags) items.add(flag);
            return branch(LIST, items);
        }
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, item) -> items.addAll(Arrays.asList(key, item)));
            return branch(MAP, items);
        }
        Class<?> type = value.getClass();
        if (type.isArray() || value instanceof Number && type.getName().startsWith("java.lang.")) return value;
        for (; type != Object.class && type != Record.class; type = type.getSuperclass()) addFields(value, type, items);
        return branch(RECORD, items);
    }

    private void addFields(Object value, Class<?> type, List<Object> items) {
        if (type.getClassLoader() == Object.class.getClassLoader()) refuse("the receiver has no such type");
        for (Field field : type.getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers())) continue;
            field.setAccessible(true);
            items.add(field.getName());
            try {
                items.add(field.get(value));
            } catch (IllegalAccessException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }

    private Branch branch(int kind, Collection<?> items) {
        Object[] array = items.toArray();
        int[] children = new int[array.length];
        for (int i = 0; i < array.length; i++) children[i] = indexOf(array[i]);
        return new Branch(kind, children);
    }

    /** For the value whose node is being made. */
    private Object refuse(String reason) {
        int[] holders = new int[values.size()];
        for (int i = nodes.size() - 1; i >= 0; i--) {
            if (nodes.get(i) instanceof Branch branch) for (int child : branch.children) holders[child] = i;
        }
        ArrayDeque<String> steps = new ArrayDeque<>();
        int index = nodes.size();
        for (; index > 0 && steps.size() < SHOWN_STEPS; index = holders[index]) {
            Branch holder = (Branch) nodes.get(holders[index]);
            int at = 0;
            while (holder.children[at] != index) at++;
            if (holder.kind == RECORD) steps.push("." + values.get(holder.children[at - 1]));
            else steps.push("[" + (holder.kind == MAP ? at / 2 : at) + "]");
        }
        String path = values.get(0).getClass().getTypeName() + (index > 0 ? " ... " : "") + String.join("", steps);
        String type = values.get(nodes.size()).getClass().getTypeName();
        throw new UnsendableException("Cannot send the " + type + " at " + path + ": " + reason);
    }
}
