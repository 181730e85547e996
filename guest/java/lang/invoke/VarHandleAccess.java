package java.lang.invoke;

import dexheap.vm.Raw;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Objects;

/** The general path of a VarHandle: converts boxed arguments, reports what is wrong with them, and accesses memory. */
final class VarHandleAccess {
    // What is left of the access modes once ordering is free. These match src/linker/dynamic/var-handle-sites.ts.
    static final int GET = 0;
    static final int GET_ORDERED = 1;
    static final int SET = 2;
    static final int SET_ORDERED = 3;
    static final int COMPARE_AND_SET = 4;
    static final int COMPARE_AND_EXCHANGE = 5;
    static final int SWAP = 6;
    static final int ADD = 7;
    static final int OR = 8;
    static final int AND = 9;
    static final int XOR = 10;

    private VarHandleAccess() {}

    static MethodType typeOf(VarHandle handle, int operation) {
        Class<?> type = handle.varType;
        MethodType values = switch (operation) {
            case GET, GET_ORDERED -> MethodType.methodType(type);
            case SET, SET_ORDERED -> MethodType.methodType(void.class, type);
            case COMPARE_AND_SET -> MethodType.methodType(boolean.class, type, type);
            case COMPARE_AND_EXCHANGE -> MethodType.methodType(type, type, type);
            default -> MethodType.methodType(type, type);
        };
        return values.insertParameterTypes(0, handle.coordinateTypes());
    }

    static boolean supports(VarHandle handle, int operation) {
        if (operation <= GET_ORDERED) return true;
        if ((handle.traits & VarHandle.READ_ONLY) != 0) return false;
        if (operation <= SET_ORDERED) return true;
        char letter = letterOf(handle);
        boolean floating = letter == 'F' || letter == 'D';
        if ((handle.traits & VarHandle.VIEW) != 0) {
            return letter == 'I' || letter == 'J' || floating && operation <= SWAP;
        }
        if (operation <= SWAP) return true;
        return letter != 'L' && (operation == ADD ? letter != 'Z' : !floating);
    }

    /** {@code args} have the types of {@code site}, and may be overwritten. */
    static Object invoke(VarHandle handle, int operation, MethodType site, Object[] args) {
        MethodType type = typeOf(handle, operation);
        if (handle.hasInvokeExactBehavior()) Conversions.checkExact(type, site);
        if (!supports(handle, operation)) throw new UnsupportedOperationException();
        Conversions.checkConvertible(type, site, handle);
        Conversions.convertArguments(args, site, type, false);
        return Conversions.convert(access(handle, operation, args), type.returnType(), site.returnType(), false);
    }

    /** {@code args} have the types of {@link #typeOf}. */
    static Object access(VarHandle handle, int operation, Object[] args) {
        int kind = handle.traits & VarHandle.KIND_MASK;
        Object base = kind == VarHandle.STATIC_FIELD ? null : Objects.requireNonNull(args[0]);
        int offset = handle.offset;
        if (kind == VarHandle.ARRAY) {
            offset = locateInArray(handle, operation, base, (int) args[1]);
        } else if (kind == VarHandle.BUFFER) {
            offset = locateInBuffer(handle, operation, (ByteBuffer) base, (int) args[1]);
            base = VarHandle.bufferBase((ByteBuffer) base);
        }
        Object value = operation <= GET_ORDERED ? null : args[args.length - 1];
        Object expected = compares(operation) ? args[args.length - 2] : null;
        char letter = letterOf(handle);
        if (letter == 'L' && kind == VarHandle.ARRAY && !VarHandle.isElement(base, value)) {
            throw new ArrayStoreException(value.getClass().getName());
        }
        if (letter == 'L') {
            Object old = updateReference(operation, base, offset, expected, value);
            return operation == COMPARE_AND_SET ? (Object) (old == expected) : stores(operation) ? null : old;
        }
        long expectedBits = bitsOf(expected);
        long old = updateBits(handle, operation, base, offset, expectedBits, bitsOf(value));
        if (operation == COMPARE_AND_SET) return old == expectedBits;
        return stores(operation) ? null : box(letter, old);
    }

    private static int locateInArray(VarHandle handle, int operation, Object array, int index) {
        int offset = handle.elementOffset(array, index);
        if (offset < 0) throw new ArrayIndexOutOfBoundsException("length=" + Raw.length(array) + "; index=" + index);
        if ((handle.traits & VarHandle.VIEW) != 0) checkAligned(handle, operation, offset, index);
        return offset;
    }

    private static int locateInBuffer(VarHandle handle, int operation, ByteBuffer buffer, int index) {
        if (operation > GET_ORDERED && buffer.isReadOnly()) throw new ReadOnlyBufferException();
        int offset = handle.bufferOffset(buffer, index, false);
        if (offset < 0) {
            throw new IndexOutOfBoundsException("index=" + index + " out of bounds (limit=" + buffer.limit() + ")");
        }
        checkAligned(handle, operation, offset, index);
        return offset;
    }

    /** As on Android, a byte array's data starts at 12, so its aligned longs are at 4, 12 and so on. */
    private static void checkAligned(VarHandle handle, int operation, int offset, int index) {
        int mask = (1 << Conversions.sizeShiftOf(letterOf(handle))) - 1;
        if (operation != GET && operation != SET && (offset & mask) != 0) {
            throw new IllegalStateException("Misaligned access at index: " + index);
        }
    }

    // The two updates are atomic because they have no loop and call nothing outside this class and Raw.

    private static Object updateReference(int operation, Object base, int offset, Object expected, Object value) {
        Object old = Raw.getRef(base, offset);
        if (operation > GET_ORDERED && (!compares(operation) || old == expected)) Raw.putRef(base, offset, value);
        return old;
    }

    private static long updateBits(VarHandle handle, int operation, Object base, int offset, long expected,
            long value) {
        char letter = letterOf(handle);
        boolean swaps = (handle.traits & VarHandle.BIG_ENDIAN) != 0;
        long old = load(letter, base, offset);
        if (swaps) old = reverse(letter, old);
        if (operation <= GET_ORDERED || compares(operation) && old != expected) return old;
        long updated = switch (operation) {
            case ADD -> add(letter, old, value);
            case OR -> old | value;
            case AND -> old & value;
            case XOR -> old ^ value;
            default -> value;
        };
        store(letter, base, offset, swaps ? reverse(letter, updated) : updated);
        return old;
    }

    private static long load(char letter, Object base, int offset) {
        return switch (letter) {
            case 'Z', 'B' -> Raw.getByte(base, offset);
            case 'C' -> Raw.getChar(base, offset);
            case 'S' -> Raw.getShort(base, offset);
            case 'I', 'F' -> Raw.getInt(base, offset);
            default -> Raw.getLong(base, offset);
        };
    }

    private static void store(char letter, Object base, int offset, long bits) {
        switch (letter) {
            case 'Z', 'B' -> Raw.putByte(base, offset, (byte) bits);
            case 'C', 'S' -> Raw.putShort(base, offset, (short) bits);
            case 'I', 'F' -> Raw.putInt(base, offset, (int) bits);
            default -> Raw.putLong(base, offset, bits);
        }
    }

    private static long add(char letter, long a, long b) {
        if (letter == 'F') {
            return Float.floatToRawIntBits(Float.intBitsToFloat((int) a) + Float.intBitsToFloat((int) b));
        }
        if (letter == 'D') return Double.doubleToRawLongBits(Double.longBitsToDouble(a) + Double.longBitsToDouble(b));
        return a + b;
    }

    private static long reverse(char letter, long bits) {
        return switch (letter) {
            case 'C' -> reverse((char) bits);
            case 'S' -> reverse((short) bits);
            case 'I', 'F' -> reverse((int) bits);
            default -> reverse(bits);
        };
    }

    // Byte order, for the sites too. Entering Integer.reverseBytes could switch threads in the middle of an update.

    static char reverse(char value) {
        return (char) (value << 8 | value >>> 8);
    }

    static short reverse(short value) {
        return (short) reverse((char) value);
    }

    static int reverse(int value) {
        return Integer.rotateLeft(value & 0xff00ff00, 8) | Integer.rotateRight(value & 0x00ff00ff, 8);
    }

    static long reverse(long value) {
        return (long) reverse((int) value) << 32 | reverse((int) (value >>> 32)) & 0xffffffffL;
    }

    static float reverse(float value) {
        return Float.intBitsToFloat(reverse(Float.floatToRawIntBits(value)));
    }

    static double reverse(double value) {
        return Double.longBitsToDouble(reverse(Double.doubleToRawLongBits(value)));
    }

    private static long bitsOf(Object box) {
        if (box instanceof Float single) return Float.floatToRawIntBits(single);
        if (box instanceof Double wide) return Double.doubleToRawLongBits(wide);
        return box == null ? 0 : Conversions.numberOf(box).longValue();
    }

    private static Object box(char letter, long bits) {
        if (letter == 'F') return Float.intBitsToFloat((int) bits);
        if (letter == 'D') return Double.longBitsToDouble(bits);
        return Conversions.cast(bits, letter);
    }

    private static boolean compares(int operation) {
        return operation == COMPARE_AND_SET || operation == COMPARE_AND_EXCHANGE;
    }

    private static boolean stores(int operation) {
        return operation == SET || operation == SET_ORDERED;
    }

    private static char letterOf(VarHandle handle) {
        return (char) (handle.traits >> VarHandle.TYPE_SHIFT);
    }
}
