package java.lang.invoke;

import dexheap.vm.Classes;
import dexheap.vm.Raw;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A variable's place and type, as final fields that the JIT folds. A call site links to a generated method that
 * compares {@link #traits} with what it expects and accesses memory itself; anything unusual goes to
 * {@link VarHandleAccess}. Threads never switch inside either, so every access mode is an ordinary access.
 */
public class VarHandle {
    // Bits of `traits`. These match src/linker/dynamic/var-handle-sites.ts.
    static final int STATIC_FIELD = 0;
    static final int INSTANCE_FIELD = 1;
    static final int ARRAY = 2;
    static final int BUFFER = 3;
    static final int KIND_MASK = 3;
    static final int READ_ONLY = 1 << 2;
    /** Indexed by byte, so that only plain accesses may be misaligned. */
    static final int VIEW = 1 << 3;
    static final int BIG_ENDIAN = 1 << 4;
    static final int EXACT = 1 << 5;
    /** Above this: the first letter of the variable's descriptor, with 'L' for every reference. */
    static final int TYPE_SHIFT = 8;

    final int traits;
    final Class<?> varType;
    /** The first coordinate's type, or null for a static field. */
    final Class<?> holderType;
    /** Of the field, or of an array's first element. */
    final int offset;

    private final int varRecord;
    private final int holderRecord;
    private final int indexShift;
    /** How many further indices one variable covers. */
    private final int overhang;

    VarHandle(int flags, Class<?> holderType, Class<?> varType, int offset) {
        char letter = Conversions.letterOf(varType);
        int sizeShift = Conversions.sizeShiftOf(letter);
        boolean view = (flags & VIEW) != 0;
        this.traits = flags | letter << TYPE_SHIFT;
        this.varType = varType;
        this.holderType = holderType;
        this.offset = offset;
        this.varRecord = Classes.recordOf(varType);
        this.holderRecord = holderType == null ? 0 : Classes.recordOf(holderType);
        this.indexShift = view ? 0 : sizeShift;
        this.overhang = view ? (1 << sizeShift) - 1 : 0;
    }

    final boolean isHolder(Object holder) {
        return holder != null && Raw.isSubtype(Raw.recordOf(holder), holderRecord);
    }

    final boolean isValue(Object value) {
        return value == null || Raw.isSubtype(Raw.recordOf(value), varRecord);
    }

    static boolean isElement(Object array, Object value) {
        return value == null || Raw.isSubtype(Raw.recordOf(value), Raw.componentOf(Raw.recordOf(array)));
    }

    /** Negative if there is no such element. */
    final int elementOffset(Object array, int index) {
        return isHolder(array) && index >= 0 && index < Raw.length(array) - overhang
                ? offset + (index << indexShift)
                : -1;
    }

    /** From {@link #bufferBase}. Negative if there is no such element, or it may not be written. */
    final int bufferOffset(ByteBuffer buffer, int index, boolean writes) {
        return buffer != null && index >= 0 && index < buffer.limit() - overhang && !(writes && buffer.isReadOnly())
                ? (int) Raw.<BufferMemory>cast(buffer).address + index
                : -1;
    }

    static Object bufferBase(ByteBuffer buffer) {
        return Raw.<BufferMemory>cast(buffer).hb;
    }

    public final native Object get(Object... args);

    public final native void set(Object... args);

    public final native Object getVolatile(Object... args);

    public final native void setVolatile(Object... args);

    public final native Object getOpaque(Object... args);

    public final native void setOpaque(Object... args);

    public final native Object getAcquire(Object... args);

    public final native void setRelease(Object... args);

    public final native boolean compareAndSet(Object... args);

    public final native Object compareAndExchange(Object... args);

    public final native Object compareAndExchangeAcquire(Object... args);

    public final native Object compareAndExchangeRelease(Object... args);

    public final native boolean weakCompareAndSetPlain(Object... args);

    public final native boolean weakCompareAndSet(Object... args);

    public final native boolean weakCompareAndSetAcquire(Object... args);

    public final native boolean weakCompareAndSetRelease(Object... args);

    public final native Object getAndSet(Object... args);

    public final native Object getAndSetAcquire(Object... args);

    public final native Object getAndSetRelease(Object... args);

    public final native Object getAndAdd(Object... args);

    public final native Object getAndAddAcquire(Object... args);

    public final native Object getAndAddRelease(Object... args);

    public final native Object getAndBitwiseOr(Object... args);

    public final native Object getAndBitwiseOrAcquire(Object... args);

    public final native Object getAndBitwiseOrRelease(Object... args);

    public final native Object getAndBitwiseAnd(Object... args);

    public final native Object getAndBitwiseAndAcquire(Object... args);

    public final native Object getAndBitwiseAndRelease(Object... args);

    public final native Object getAndBitwiseXor(Object... args);

    public final native Object getAndBitwiseXorAcquire(Object... args);

    public final native Object getAndBitwiseXorRelease(Object... args);

    public boolean hasInvokeExactBehavior() {
        return (traits & EXACT) != 0;
    }

    public VarHandle withInvokeExactBehavior() {
        return hasInvokeExactBehavior() ? this : new VarHandle(traits | EXACT, holderType, varType, offset);
    }

    public VarHandle withInvokeBehavior() {
        return hasInvokeExactBehavior() ? new VarHandle(traits & ~EXACT, holderType, varType, offset) : this;
    }

    public Class<?> varType() {
        return varType;
    }

    public List<Class<?>> coordinateTypes() {
        int kind = traits & KIND_MASK;
        if (kind == STATIC_FIELD) return List.of();
        return kind == INSTANCE_FIELD ? List.of(holderType) : List.of(holderType, int.class);
    }

    public final MethodType accessModeType(AccessMode mode) {
        return VarHandleAccess.typeOf(this, mode.operation);
    }

    public final boolean isAccessModeSupported(AccessMode mode) {
        return VarHandleAccess.supports(this, mode.operation);
    }

    public MethodHandle toMethodHandle(AccessMode mode) {
        MethodType type = accessModeType(mode);
        return MethodHandle.of(type, args -> VarHandleAccess.invoke(this, mode.operation, type, args));
    }

    @Override
    public final String toString() {
        return "VarHandle[varType=" + varType.getName() + ", coord=" + coordinateTypes() + "]";
    }

    public static void fullFence() {}

    public static void acquireFence() {}

    public static void releaseFence() {}

    public static void loadLoadFence() {}

    public static void storeStoreFence() {}

    public enum AccessMode {
        GET("get", VarHandleAccess.GET),
        SET("set", VarHandleAccess.SET),
        GET_VOLATILE("getVolatile", VarHandleAccess.GET_ORDERED),
        SET_VOLATILE("setVolatile", VarHandleAccess.SET_ORDERED),
        GET_ACQUIRE("getAcquire", VarHandleAccess.GET_ORDERED),
        SET_RELEASE("setRelease", VarHandleAccess.SET_ORDERED),
        GET_OPAQUE("getOpaque", VarHandleAccess.GET_ORDERED),
        SET_OPAQUE("setOpaque", VarHandleAccess.SET_ORDERED),
        COMPARE_AND_SET("compareAndSet", VarHandleAccess.COMPARE_AND_SET),
        COMPARE_AND_EXCHANGE("compareAndExchange", VarHandleAccess.COMPARE_AND_EXCHANGE),
        COMPARE_AND_EXCHANGE_ACQUIRE("compareAndExchangeAcquire", VarHandleAccess.COMPARE_AND_EXCHANGE),
        COMPARE_AND_EXCHANGE_RELEASE("compareAndExchangeRelease", VarHandleAccess.COMPARE_AND_EXCHANGE),
        WEAK_COMPARE_AND_SET_PLAIN("weakCompareAndSetPlain", VarHandleAccess.COMPARE_AND_SET),
        WEAK_COMPARE_AND_SET("weakCompareAndSet", VarHandleAccess.COMPARE_AND_SET),
        WEAK_COMPARE_AND_SET_ACQUIRE("weakCompareAndSetAcquire", VarHandleAccess.COMPARE_AND_SET),
        WEAK_COMPARE_AND_SET_RELEASE("weakCompareAndSetRelease", VarHandleAccess.COMPARE_AND_SET),
        GET_AND_SET("getAndSet", VarHandleAccess.SWAP),
        GET_AND_SET_ACQUIRE("getAndSetAcquire", VarHandleAccess.SWAP),
        GET_AND_SET_RELEASE("getAndSetRelease", VarHandleAccess.SWAP),
        GET_AND_ADD("getAndAdd", VarHandleAccess.ADD),
        GET_AND_ADD_ACQUIRE("getAndAddAcquire", VarHandleAccess.ADD),
        GET_AND_ADD_RELEASE("getAndAddRelease", VarHandleAccess.ADD),
        GET_AND_BITWISE_OR("getAndBitwiseOr", VarHandleAccess.OR),
        GET_AND_BITWISE_OR_RELEASE("getAndBitwiseOrRelease", VarHandleAccess.OR),
        GET_AND_BITWISE_OR_ACQUIRE("getAndBitwiseOrAcquire", VarHandleAccess.OR),
        GET_AND_BITWISE_AND("getAndBitwiseAnd", VarHandleAccess.AND),
        GET_AND_BITWISE_AND_RELEASE("getAndBitwiseAndRelease", VarHandleAccess.AND),
        GET_AND_BITWISE_AND_ACQUIRE("getAndBitwiseAndAcquire", VarHandleAccess.AND),
        GET_AND_BITWISE_XOR("getAndBitwiseXor", VarHandleAccess.XOR),
        GET_AND_BITWISE_XOR_RELEASE("getAndBitwiseXorRelease", VarHandleAccess.XOR),
        GET_AND_BITWISE_XOR_ACQUIRE("getAndBitwiseXorAcquire", VarHandleAccess.XOR);

        private final String methodName;
        final int operation;

        AccessMode(String methodName, int operation) {
            this.methodName = methodName;
            this.operation = operation;
        }

        public String methodName() {
            return methodName;
        }

        public static AccessMode valueFromMethodName(String methodName) {
            AccessMode mode = named(methodName);
            if (mode == null) throw new IllegalArgumentException("No AccessMode value for method name " + methodName);
            return mode;
        }

        static AccessMode named(String methodName) {
            for (AccessMode mode : values()) {
                if (methodName.equals(mode.methodName)) return mode;
            }
            return null;
        }
    }
}
