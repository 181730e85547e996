package java.lang.invoke;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * A handle is a function of an array of arguments. Whoever calls {@link #call} passes values of exactly the handle's
 * types, a primitive in its own box, in an array that guest code cannot reach and that the callee may overwrite.
 */
public abstract class MethodHandle {
    final MethodType type;
    /** Calls the target without boxing, once a direct handle has proved hot. */
    Entry entry;

    private MethodHandle lastAdapter;

    MethodHandle(MethodType type) {
        this.type = type;
    }

    /** Answers null for void. */
    abstract Object call(Object[] args) throws Throwable;

    interface Body {
        Object call(Object[] args) throws Throwable;
    }

    /** Its subclasses are generated: see src/linker/dynamic/entries.ts. */
    abstract static class Entry {
        abstract Object call(Object[] args) throws Throwable;
    }

    static MethodHandle of(MethodType type, Body body) {
        return new MethodHandle(type) {
            @Override
            Object call(Object[] args) throws Throwable {
                return body.call(args);
            }
        };
    }

    public MethodType type() {
        return type;
    }

    public final native Object invokeExact(Object... args) throws Throwable;

    public final native Object invoke(Object... args) throws Throwable;

    /** This handle, as the target of an {@code invokeExact} of type {@code site}. */
    final MethodHandle exactly(MethodType site) {
        if (type != site) Conversions.checkExact(type, site);
        return this;
    }

    public Object invokeWithArguments(Object... args) throws Throwable {
        Object[] copy = args == null ? new Object[0] : Arguments.slice(args, 0, args.length);
        return asType(MethodType.genericMethodType(copy.length)).call(copy);
    }

    public Object invokeWithArguments(List<?> args) throws Throwable {
        return invokeWithArguments(args.toArray());
    }

    /** Final, because callers rely on the type of the result. */
    public final MethodHandle asType(MethodType newType) {
        return newType == type ? this : cachedAdapter(newType);
    }

    private MethodHandle cachedAdapter(MethodType newType) {
        MethodHandle adapter = lastAdapter;
        if (adapter == null || adapter.type != newType) lastAdapter = adapter = adapt(newType);
        return adapter;
    }

    MethodHandle adapt(MethodType newType) {
        Conversions.checkConvertible(type, newType, this);
        return converting(newType, false);
    }

    final MethodHandle converting(MethodType newType, boolean explicit) {
        return of(newType, args -> {
            Conversions.convertArguments(args, newType, type, explicit);
            return Conversions.convert(call(args), type.returnType(), newType.returnType(), explicit);
        });
    }

    public MethodHandle asSpreader(Class<?> arrayType, int length) {
        return asSpreader(type.parameterCount() - length, arrayType, length);
    }

    public MethodHandle asSpreader(int position, Class<?> arrayType, int length) {
        Class<?>[] elements = repeat(arrayType, length);
        Arguments.checkRange(type, position, length);
        MethodHandle target = asFixedArity().asType(type.replaceParameterTypes(position, position + length, elements));
        return of(type.replaceParameterTypes(position, position + length, arrayType), args -> {
            Object array = args[position];
            if (array == null && length > 0) throw new NullPointerException("null array reference");
            if (array != null && Array.getLength(array) != length) {
                throw new IllegalArgumentException("array is not of length " + length);
            }
            Object[] spread = new Object[length];
            for (int i = 0; i < length; i++) spread[i] = Array.get(array, i);
            return target.call(Arguments.splice(args, position, position + 1, spread));
        });
    }

    public MethodHandle asCollector(Class<?> arrayType, int length) {
        return asCollector(type.parameterCount() - 1, arrayType, length);
    }

    public MethodHandle asCollector(int position, Class<?> arrayType, int length) {
        Class<?>[] elements = repeat(arrayType, length);
        checkCollects(position, arrayType);
        return of(type.replaceParameterTypes(position, position + 1, elements), args -> {
            Object array = Array.newInstance(arrayType.getComponentType(), length);
            for (int i = 0; i < length; i++) Array.set(array, i, args[position + i]);
            return call(Arguments.spliceResult(args, position, position + length, arrayType, array));
        });
    }

    private static Class<?>[] repeat(Class<?> arrayType, int length) {
        Class<?> element = Arguments.elementTypeOf(arrayType);
        if (length < 0 || length > 255) throw new IllegalArgumentException("array length is not legal: " + length);
        return Collections.nCopies(length, element).toArray(new Class<?>[0]);
    }

    private void checkCollects(int position, Class<?> arrayType) {
        Arguments.elementTypeOf(arrayType);
        Arguments.checkRange(type, position, 1);
        if (!type.parameterType(position).isAssignableFrom(arrayType)) {
            throw new IllegalArgumentException("array type not assignable to argument: " + this + ", " + arrayType);
        }
    }

    public MethodHandle withVarargs(boolean varargs) {
        if (varargs == isVarargsCollector()) return this;
        return varargs ? asVarargsCollector(type.lastParameterType()) : asFixedArity();
    }

    public MethodHandle asVarargsCollector(Class<?> arrayType) {
        checkCollects(type.parameterCount() - 1, arrayType);
        return new VarargsCollector(asFixedArity(), arrayType);
    }

    public boolean isVarargsCollector() {
        return false;
    }

    public MethodHandle asFixedArity() {
        return this;
    }

    public MethodHandle bindTo(Object receiver) {
        if (type.parameterCount() == 0 || type.parameterType(0).isPrimitive()) {
            throw new IllegalArgumentException("no leading reference parameter: " + type);
        }
        return MethodHandles.insertArguments(this, 0, new Object[] {receiver});
    }

    @Override
    public String toString() {
        return "MethodHandle" + type;
    }

    private static final class VarargsCollector extends MethodHandle {
        private final MethodHandle target;
        private final Class<?> arrayType;

        VarargsCollector(MethodHandle target, Class<?> arrayType) {
            super(target.type);
            this.target = target;
            this.arrayType = arrayType;
        }

        @Override
        Object call(Object[] args) throws Throwable {
            return target.call(args);
        }

        @Override
        MethodHandle adapt(MethodType newType) {
            int last = type.parameterCount() - 1;
            int collected = newType.parameterCount() - last;
            if (collected < 0
                    || collected == 1 && type.lastParameterType().isAssignableFrom(newType.lastParameterType())) {
                return target.asType(newType);
            }
            return target.asCollector(arrayType, collected).asType(newType);
        }

        /** Collects here, as there may be more arguments than a MethodType can have. */
        @Override
        public Object invokeWithArguments(Object... args) throws Throwable {
            int last = type.parameterCount() - 1;
            if (args == null || args.length <= last + 1) return super.invokeWithArguments(args);
            Class<?> element = arrayType.getComponentType();
            Object array = Array.newInstance(element, args.length - last);
            for (int i = last; i < args.length; i++) {
                Array.set(array, i - last, Conversions.convert(args[i], Object.class, element, false));
            }
            Object[] fixed = Arrays.copyOf(args, last + 1, Object[].class);
            fixed[last] = array;
            return target.invokeWithArguments(fixed);
        }

        @Override
        public boolean isVarargsCollector() {
            return true;
        }

        @Override
        public MethodHandle asFixedArity() {
            return target;
        }
    }
}
