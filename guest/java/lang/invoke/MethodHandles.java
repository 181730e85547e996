package java.lang.invoke;

import static java.lang.invoke.MethodHandleInfo.REF_getField;
import static java.lang.invoke.MethodHandleInfo.REF_getStatic;
import static java.lang.invoke.MethodHandleInfo.REF_invokeInterface;
import static java.lang.invoke.MethodHandleInfo.REF_invokeStatic;
import static java.lang.invoke.MethodHandleInfo.REF_invokeVirtual;
import static java.lang.invoke.MethodHandleInfo.REF_newInvokeSpecial;
import static java.lang.invoke.MethodHandleInfo.REF_putField;
import static java.lang.invoke.MethodHandleInfo.REF_putStatic;
import static java.lang.invoke.MethodType.methodType;

import dexheap.vm.Classes;
import dexheap.vm.Raw;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import jdk.internal.misc.Unsafe;
import jdk.internal.reflect.CallerSensitive;
import jdk.internal.reflect.Reflection;

public class MethodHandles {
    private MethodHandles() {}

    @CallerSensitive
    public static Lookup lookup() {
        return new Lookup(Reflection.getCallerClass());
    }

    public static Lookup publicLookup() {
        return Lookup.PUBLIC_LOOKUP;
    }

    public static Lookup privateLookupIn(Class<?> type, Lookup caller) throws IllegalAccessException {
        checkDeclared(type);
        if (!caller.hasFullPrivilegeAccess()) {
            throw new IllegalAccessException("caller does not have PRIVATE and MODULE lookup mode");
        }
        return new Lookup(type, Lookup.FULL);
    }

    private static void checkDeclared(Class<?> type) {
        if (type.isPrimitive() || type.isArray()) {
            throw new IllegalArgumentException(type + " is not a class or interface");
        }
    }

    public static <T extends Member> T reflectAs(Class<T> expected, MethodHandle handle) {
        return DirectHandle.targetOf(handle).reflectAs(expected, Lookup.IMPL_LOOKUP);
    }

    public static final class Lookup {
        public static final int PUBLIC = 0x01;
        public static final int PRIVATE = 0x02;
        public static final int PROTECTED = 0x04;
        public static final int PACKAGE = 0x08;
        public static final int MODULE = 0x10;
        public static final int UNCONDITIONAL = 0x20;
        public static final int ORIGINAL = 0x40;

        static final int FULL = PUBLIC | PRIVATE | PROTECTED | PACKAGE | MODULE;
        static final int TRUSTED = -1;
        static final Lookup PUBLIC_LOOKUP = new Lookup(Object.class, UNCONDITIONAL);
        // Libraries such as Retrofit reach this field and both constructors by reflection.
        static final Lookup IMPL_LOOKUP = new Lookup(Object.class, TRUSTED);

        final Class<?> lookupClass;
        final int modes;

        Lookup(Class<?> lookupClass) {
            this(lookupClass, FULL | ORIGINAL);
        }

        private Lookup(Class<?> lookupClass, int modes) {
            this.lookupClass = lookupClass;
            this.modes = modes;
        }

        boolean has(int mode) {
            return (modes & mode) != 0;
        }

        public Class<?> lookupClass() {
            return lookupClass;
        }

        /** Always null: there is one module. */
        public Class<?> previousLookupClass() {
            return null;
        }

        public int lookupModes() {
            return modes & (FULL | UNCONDITIONAL | ORIGINAL);
        }

        public boolean hasFullPrivilegeAccess() {
            return has(PRIVATE) && has(MODULE);
        }

        @Deprecated
        public boolean hasPrivateAccess() {
            return hasFullPrivilegeAccess();
        }

        public Lookup in(Class<?> type) {
            checkDeclared(type);
            if (modes == TRUSTED) return new Lookup(type, FULL);
            if (type == lookupClass) return this;
            int kept = modes & ~ORIGINAL;
            if (!LookupAccess.samePackage(type, lookupClass)) kept &= ~PACKAGE;
            if (LookupAccess.outermost(type) != LookupAccess.outermost(lookupClass)) kept &= ~(PRIVATE | PROTECTED);
            return new Lookup(type, LookupAccess.reaches(this, type) ? kept : 0);
        }

        public Lookup dropLookupMode(int mode) {
            int dropped = switch (mode) {
                case PUBLIC -> FULL;
                case MODULE -> MODULE | PACKAGE | PRIVATE;
                case PACKAGE -> PACKAGE | PRIVATE;
                case PRIVATE, PROTECTED, UNCONDITIONAL, ORIGINAL -> mode;
                default -> throw new IllegalArgumentException(mode + " is not a valid mode to drop");
            };
            int kept = lookupModes() & ~(dropped | PROTECTED | ORIGINAL);
            return kept == modes ? this : new Lookup(lookupClass, kept);
        }

        @Override
        public String toString() {
            if (modes == TRUSTED) return "/trusted";
            String level = has(PROTECTED) ? "" : has(PRIVATE) ? "/private"
                    : has(PACKAGE) ? "/package" : has(MODULE) ? "/module" : has(PUBLIC) ? "/public"
                    : has(UNCONDITIONAL) ? "/publicLookup" : "/noaccess";
            return lookupClass.getName() + level;
        }

        public Class<?> findClass(String name) throws ClassNotFoundException, IllegalAccessException {
            return accessClass(Class.forName(name, false, lookupClass.getClassLoader()));
        }

        public Class<?> accessClass(Class<?> type) throws IllegalAccessException {
            if (modes != TRUSTED) LookupAccess.checkClass(this, type);
            return type;
        }

        public Class<?> ensureInitialized(Class<?> type) throws IllegalAccessException {
            checkDeclared(type);
            Classes.ensureInitialized(accessClass(type));
            return type;
        }

        public MethodHandle findStatic(Class<?> owner, String name, MethodType type)
                throws NoSuchMethodException, IllegalAccessException {
            return LookupAccess.handle(this, owner, Target.method(REF_invokeStatic, owner, name, type));
        }

        public MethodHandle findVirtual(Class<?> owner, String name, MethodType type)
                throws NoSuchMethodException, IllegalAccessException {
            if (owner == MethodHandle.class && name.equals("invoke")) return invoker(type);
            if (owner == MethodHandle.class && name.equals("invokeExact")) return exactInvoker(type);
            VarHandle.AccessMode mode = owner == VarHandle.class ? VarHandle.AccessMode.named(name) : null;
            if (mode != null) return varHandleInvoker(mode, type);
            int kind = owner.isInterface() ? REF_invokeInterface : REF_invokeVirtual;
            return LookupAccess.handle(this, owner, Target.method(kind, owner, name, type));
        }

        public MethodHandle findConstructor(Class<?> owner, MethodType type)
                throws NoSuchMethodException, IllegalAccessException {
            return LookupAccess.handle(this, owner, Target.constructor(owner, type));
        }

        public MethodHandle findSpecial(Class<?> owner, String name, MethodType type, Class<?> caller)
                throws NoSuchMethodException, IllegalAccessException {
            return LookupAccess.special(this, owner, name, type, caller);
        }

        public MethodHandle bind(Object receiver, String name, MethodType type)
                throws NoSuchMethodException, IllegalAccessException {
            MethodHandle method = findVirtual(receiver.getClass(), name, type);
            if (!method.type.parameterType(0).isInstance(receiver)) {
                throw new IllegalAccessException("member is protected: " + name + ", from " + this);
            }
            return method.bindTo(receiver).withVarargs(method.isVarargsCollector());
        }

        public MethodHandle findGetter(Class<?> owner, String name, Class<?> type)
                throws NoSuchFieldException, IllegalAccessException {
            return LookupAccess.handle(this, owner, Target.field(REF_getField, owner, name, type));
        }

        public MethodHandle findSetter(Class<?> owner, String name, Class<?> type)
                throws NoSuchFieldException, IllegalAccessException {
            return LookupAccess.handle(this, owner, Target.field(REF_putField, owner, name, type));
        }

        public MethodHandle findStaticGetter(Class<?> owner, String name, Class<?> type)
                throws NoSuchFieldException, IllegalAccessException {
            return LookupAccess.handle(this, owner, Target.field(REF_getStatic, owner, name, type));
        }

        public MethodHandle findStaticSetter(Class<?> owner, String name, Class<?> type)
                throws NoSuchFieldException, IllegalAccessException {
            return LookupAccess.handle(this, owner, Target.field(REF_putStatic, owner, name, type));
        }

        public VarHandle findVarHandle(Class<?> owner, String name, Class<?> type)
                throws NoSuchFieldException, IllegalAccessException {
            return LookupAccess.variable(this, owner, Target.field(REF_getField, owner, name, type));
        }

        public VarHandle findStaticVarHandle(Class<?> owner, String name, Class<?> type)
                throws NoSuchFieldException, IllegalAccessException {
            return LookupAccess.variable(this, owner, Target.field(REF_getStatic, owner, name, type));
        }

        public MethodHandle unreflect(Method method) throws IllegalAccessException {
            Class<?> owner = method.getDeclaringClass();
            int kind = Modifier.isStatic(method.getModifiers()) ? REF_invokeStatic
                    : owner.isInterface() ? REF_invokeInterface : REF_invokeVirtual;
            return unreflect(method, Target.of(kind, method));
        }

        public MethodHandle unreflectSpecial(Method method, Class<?> caller) throws IllegalAccessException {
            MethodType type = methodType(method.getReturnType(), method.getParameterTypes());
            try {
                return findSpecial(method.getDeclaringClass(), method.getName(), type, caller);
            } catch (NoSuchMethodException impossible) {
                throw new InternalError(impossible);
            }
        }

        public MethodHandle unreflectConstructor(Constructor<?> constructor) throws IllegalAccessException {
            return unreflect(constructor, Target.of(REF_newInvokeSpecial, constructor));
        }

        public MethodHandle unreflectGetter(Field field) throws IllegalAccessException {
            return unreflect(field, Target.of(field, false));
        }

        public MethodHandle unreflectSetter(Field field) throws IllegalAccessException {
            return unreflect(field, Target.of(field, true));
        }

        private MethodHandle unreflect(AccessibleObject member, Target target) throws IllegalAccessException {
            Lookup lookup = Raw.<AccessOverride>cast(member).override ? IMPL_LOOKUP : this;
            return LookupAccess.handle(lookup, target.owner, target);
        }

        public VarHandle unreflectVarHandle(Field field) throws IllegalAccessException {
            return LookupAccess.variable(this, field.getDeclaringClass(), Target.of(field, false));
        }

        public MethodHandleInfo revealDirect(MethodHandle handle) {
            Target target = DirectHandle.targetOf(handle);
            try {
                LookupAccess.checkMember(this, target.owner, target);
            } catch (IllegalAccessException refused) {
                throw new IllegalArgumentException(refused);
            }
            return target;
        }
    }

    public static VarHandle arrayElementVarHandle(Class<?> arrayType) {
        Class<?> element = Arguments.elementTypeOf(arrayType);
        return new VarHandle(VarHandle.ARRAY, arrayType, element, Unsafe.getUnsafe().arrayBaseOffset(arrayType));
    }

    public static VarHandle byteArrayViewVarHandle(Class<?> viewType, ByteOrder order) {
        return view(VarHandle.ARRAY, byte[].class, viewType, order);
    }

    public static VarHandle byteBufferViewVarHandle(Class<?> viewType, ByteOrder order) {
        return view(VarHandle.BUFFER, ByteBuffer.class, viewType, order);
    }

    private static VarHandle view(int kind, Class<?> holderType, Class<?> viewType, ByteOrder order) {
        Class<?> element = Arguments.elementTypeOf(viewType);
        if (!element.isPrimitive() || element == byte.class || element == boolean.class) {
            throw new UnsupportedOperationException("Component type not supported: " + element.getName());
        }
        int flags = kind | VarHandle.VIEW;
        if (Objects.requireNonNull(order) == ByteOrder.BIG_ENDIAN) flags |= VarHandle.BIG_ENDIAN;
        return new VarHandle(flags, holderType, element, Unsafe.ARRAY_BYTE_BASE_OFFSET);
    }

    public static MethodHandle arrayConstructor(Class<?> arrayType) {
        Class<?> element = Arguments.elementTypeOf(arrayType);
        return MethodHandle.of(methodType(arrayType, int.class), args -> Array.newInstance(element, (int) args[0]));
    }

    public static MethodHandle arrayLength(Class<?> arrayType) {
        Arguments.elementTypeOf(arrayType);
        return MethodHandle.of(methodType(int.class, arrayType), args -> Array.getLength(args[0]));
    }

    public static MethodHandle arrayElementGetter(Class<?> arrayType) {
        return arrayElementVarHandle(arrayType).toMethodHandle(VarHandle.AccessMode.GET);
    }

    public static MethodHandle arrayElementSetter(Class<?> arrayType) {
        return arrayElementVarHandle(arrayType).toMethodHandle(VarHandle.AccessMode.SET);
    }

    public static MethodHandle exactInvoker(MethodType type) {
        return MethodHandle.of(type.insertParameterTypes(0, MethodHandle.class),
                args -> ((MethodHandle) args[0]).exactly(type).call(Arguments.slice(args, 1, args.length)));
    }

    public static MethodHandle invoker(MethodType type) {
        return MethodHandle.of(type.insertParameterTypes(0, MethodHandle.class),
                args -> ((MethodHandle) args[0]).asType(type).call(Arguments.slice(args, 1, args.length)));
    }

    public static MethodHandle spreadInvoker(MethodType type, int leadingCount) {
        Arguments.checkRange(type, 0, leadingCount);
        return invoker(type).asSpreader(Object[].class, type.parameterCount() - leadingCount);
    }

    public static MethodHandle varHandleInvoker(VarHandle.AccessMode mode, MethodType type) {
        int operation = mode.operation;
        return MethodHandle.of(type.insertParameterTypes(0, VarHandle.class), args -> {
            Object[] rest = Arguments.slice(args, 1, args.length);
            return VarHandleAccess.invoke((VarHandle) args[0], operation, type, rest);
        });
    }

    public static MethodHandle varHandleExactInvoker(VarHandle.AccessMode mode, MethodType type) {
        MethodHandle invoker = varHandleInvoker(mode, type);
        return MethodHandle.of(invoker.type, args -> {
            Conversions.checkExact(((VarHandle) args[0]).accessModeType(mode), type);
            return invoker.call(args);
        });
    }

    public static MethodHandle explicitCastArguments(MethodHandle target, MethodType type) {
        if (target.type.parameterCount() != type.parameterCount()) {
            throw new WrongMethodTypeException("cannot explicitly cast " + target + " to " + type);
        }
        return target.type == type ? target : target.converting(type, true);
    }

    public static MethodHandle constant(Class<?> type, Object value) {
        if (type == void.class) throw new IllegalArgumentException("void type");
        Object converted = Conversions.convert(value, Object.class, type, false);
        return MethodHandle.of(methodType(type), args -> converted);
    }

    public static MethodHandle identity(Class<?> type) {
        return MethodHandle.of(methodType(type, type), args -> args[0]);
    }

    public static MethodHandle zero(Class<?> type) {
        return empty(methodType(type));
    }

    public static MethodHandle empty(MethodType type) {
        Object zero = Conversions.zeroOf(type.returnType());
        return MethodHandle.of(type, args -> zero);
    }

    public static MethodHandle throwException(Class<?> returnType, Class<? extends Throwable> thrown) {
        return MethodHandle.of(methodType(returnType, thrown.asSubclass(Throwable.class)), args -> {
            throw (Throwable) args[0];
        });
    }

    public static MethodHandle permuteArguments(MethodHandle target, MethodType type, int... reorder) {
        return Combinators.permute(target, type, reorder.clone());
    }

    public static MethodHandle insertArguments(MethodHandle target, int position, Object... values) {
        return Combinators.insert(target, position, Arguments.slice(values, 0, values.length));
    }

    public static MethodHandle dropArguments(MethodHandle target, int position, List<Class<?>> types) {
        return dropArguments(target, position, types.toArray(new Class<?>[0]));
    }

    public static MethodHandle dropArguments(MethodHandle target, int position, Class<?>... types) {
        Arguments.checkRange(target.type, position, 0);
        int end = position + types.length;
        return MethodHandle.of(target.type.insertParameterTypes(position, types),
                args -> target.call(Arguments.splice(args, position, end)));
    }

    public static MethodHandle dropArgumentsToMatch(MethodHandle target, int skip, List<Class<?>> types, int position) {
        Arguments.checkRange(target.type, 0, skip);
        MethodType all = methodType(void.class, types);
        MethodType matched = target.type.dropParameterTypes(0, skip);
        if (!Arguments.occursAt(all, position, matched)) {
            throw new IllegalArgumentException("argument lists differ: " + matched + ", " + types);
        }
        int start = skip + position;
        int end = start + matched.parameterCount();
        return MethodHandle.of(
                target.type.replaceParameterTypes(skip, target.type.parameterCount(), all.parameterArray()),
                args -> target.call(Arguments.splice(Arguments.slice(args, 0, end), skip, start)));
    }

    public static MethodHandle dropReturn(MethodHandle target) {
        return target.asFixedArity().asType(target.type.changeReturnType(void.class));
    }

    public static MethodHandle filterArguments(MethodHandle target, int position, MethodHandle... filters) {
        return Combinators.filter(target, position, filters.clone());
    }

    public static MethodHandle collectArguments(MethodHandle target, int position, MethodHandle filter) {
        return Combinators.collect(target, position, filter);
    }

    public static MethodHandle filterReturnValue(MethodHandle target, MethodHandle filter) {
        int expectedCount = target.type.returnType() == void.class ? 0 : 1;
        Arguments.checkMatch(filter.type.parameterCount() == expectedCount, "target and filter", target, filter);
        return Combinators.collect(filter, 0, target);
    }

    public static MethodHandle foldArguments(MethodHandle target, MethodHandle combiner) {
        return foldArguments(target, 0, combiner);
    }

    public static MethodHandle foldArguments(MethodHandle target, int position, MethodHandle combiner) {
        return Combinators.fold(target, position, combiner);
    }

    public static MethodHandle guardWithTest(MethodHandle test, MethodHandle target, MethodHandle fallback) {
        return Combinators.guard(test, target, fallback);
    }

    public static MethodHandle catchException(MethodHandle target, Class<? extends Throwable> caught,
            MethodHandle handler) {
        return Combinators.tryCatch(target, caught.asSubclass(Throwable.class), handler);
    }

    public static MethodHandle tryFinally(MethodHandle target, MethodHandle cleanup) {
        return Combinators.tryFinally(target, cleanup);
    }

    public static MethodHandle tableSwitch(MethodHandle fallback, MethodHandle... cases) {
        return Combinators.tableSwitch(fallback, cases.clone());
    }

    public static MethodHandle loop(MethodHandle[]... clauses) {
        if (clauses == null || clauses.length == 0 || Arrays.asList(clauses).contains(null)) {
            throw new IllegalArgumentException("null or no clauses passed");
        }
        return Loops.general(clauses);
    }

    public static MethodHandle whileLoop(MethodHandle init, MethodHandle test, MethodHandle body) {
        return Loops.conditional(init, test, body, true);
    }

    public static MethodHandle doWhileLoop(MethodHandle init, MethodHandle body, MethodHandle test) {
        return Loops.conditional(init, test, body, false);
    }

    public static MethodHandle countedLoop(MethodHandle iterations, MethodHandle init, MethodHandle body) {
        return Loops.counted(empty(iterations.type), iterations, init, body);
    }

    public static MethodHandle countedLoop(MethodHandle start, MethodHandle end, MethodHandle init, MethodHandle body) {
        return Loops.counted(start, end, init, body);
    }

    public static MethodHandle iteratedLoop(MethodHandle iterator, MethodHandle init, MethodHandle body) {
        return Loops.iterated(iterator, init, body);
    }
}
