package jdk.internal.misc;

import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.Raw;

/**
 * Unsafe's loads and stores. Threads switch only at calls and back edges, and Raw makes neither, so each
 * method here is atomic and needs no fence.
 */
@Patch(Unsafe.class)
final class UnsafeAccessPatch {
    @Replace
    public int getInt(Object base, long offset) {
        return Raw.getInt(base, (int) offset);
    }

    @Replace
    public void putInt(Object base, long offset, int value) {
        Raw.putInt(base, (int) offset, value);
    }

    @Replace
    public int getIntVolatile(Object base, long offset) {
        return Raw.getInt(base, (int) offset);
    }

    @Replace
    public void putIntVolatile(Object base, long offset, int value) {
        Raw.putInt(base, (int) offset, value);
    }

    @Replace
    public int getIntUnaligned(Object base, long offset) {
        return Raw.getInt(base, (int) offset);
    }

    @Replace
    public void putIntUnaligned(Object base, long offset, int value) {
        Raw.putInt(base, (int) offset, value);
    }

    @Replace
    public Object getReference(Object base, long offset) {
        return Raw.getRef(base, (int) offset);
    }

    @Replace
    public void putReference(Object base, long offset, Object value) {
        Raw.putRef(base, (int) offset, value);
    }

    @Replace
    public Object getReferenceVolatile(Object base, long offset) {
        return Raw.getRef(base, (int) offset);
    }

    @Replace
    public void putReferenceVolatile(Object base, long offset, Object value) {
        Raw.putRef(base, (int) offset, value);
    }

    @Replace
    public boolean getBoolean(Object base, long offset) {
        return Raw.getByte(base, (int) offset) != 0;
    }

    @Replace
    public void putBoolean(Object base, long offset, boolean value) {
        Raw.putByte(base, (int) offset, (byte) (value ? 1 : 0));
    }

    @Replace
    public boolean getBooleanVolatile(Object base, long offset) {
        return Raw.getByte(base, (int) offset) != 0;
    }

    @Replace
    public void putBooleanVolatile(Object base, long offset, boolean value) {
        Raw.putByte(base, (int) offset, (byte) (value ? 1 : 0));
    }

    @Replace
    public byte getByte(Object base, long offset) {
        return Raw.getByte(base, (int) offset);
    }

    @Replace
    public void putByte(Object base, long offset, byte value) {
        Raw.putByte(base, (int) offset, value);
    }

    @Replace
    public byte getByteVolatile(Object base, long offset) {
        return Raw.getByte(base, (int) offset);
    }

    @Replace
    public void putByteVolatile(Object base, long offset, byte value) {
        Raw.putByte(base, (int) offset, value);
    }

    @Replace
    public short getShort(Object base, long offset) {
        return Raw.getShort(base, (int) offset);
    }

    @Replace
    public void putShort(Object base, long offset, short value) {
        Raw.putShort(base, (int) offset, value);
    }

    @Replace
    public short getShortVolatile(Object base, long offset) {
        return Raw.getShort(base, (int) offset);
    }

    @Replace
    public void putShortVolatile(Object base, long offset, short value) {
        Raw.putShort(base, (int) offset, value);
    }

    @Replace
    public short getShortUnaligned(Object base, long offset) {
        return Raw.getShort(base, (int) offset);
    }

    @Replace
    public void putShortUnaligned(Object base, long offset, short value) {
        Raw.putShort(base, (int) offset, value);
    }

    @Replace
    public char getChar(Object base, long offset) {
        return Raw.getChar(base, (int) offset);
    }

    @Replace
    public void putChar(Object base, long offset, char value) {
        Raw.putChar(base, (int) offset, value);
    }

    @Replace
    public char getCharVolatile(Object base, long offset) {
        return Raw.getChar(base, (int) offset);
    }

    @Replace
    public void putCharVolatile(Object base, long offset, char value) {
        Raw.putChar(base, (int) offset, value);
    }

    @Replace
    public char getCharUnaligned(Object base, long offset) {
        return Raw.getChar(base, (int) offset);
    }

    @Replace
    public void putCharUnaligned(Object base, long offset, char value) {
        Raw.putChar(base, (int) offset, value);
    }

    @Replace
    public long getLong(Object base, long offset) {
        return Raw.getLong(base, (int) offset);
    }

    @Replace
    public void putLong(Object base, long offset, long value) {
        Raw.putLong(base, (int) offset, value);
    }

    @Replace
    public long getLongVolatile(Object base, long offset) {
        return Raw.getLong(base, (int) offset);
    }

    @Replace
    public void putLongVolatile(Object base, long offset, long value) {
        Raw.putLong(base, (int) offset, value);
    }

    @Replace
    public long getLongUnaligned(Object base, long offset) {
        return Raw.getLong(base, (int) offset);
    }

    @Replace
    public void putLongUnaligned(Object base, long offset, long value) {
        Raw.putLong(base, (int) offset, value);
    }

    @Replace
    public float getFloat(Object base, long offset) {
        return Raw.getFloat(base, (int) offset);
    }

    @Replace
    public void putFloat(Object base, long offset, float value) {
        Raw.putFloat(base, (int) offset, value);
    }

    @Replace
    public float getFloatVolatile(Object base, long offset) {
        return Raw.getFloat(base, (int) offset);
    }

    @Replace
    public void putFloatVolatile(Object base, long offset, float value) {
        Raw.putFloat(base, (int) offset, value);
    }

    @Replace
    public double getDouble(Object base, long offset) {
        return Raw.getDouble(base, (int) offset);
    }

    @Replace
    public void putDouble(Object base, long offset, double value) {
        Raw.putDouble(base, (int) offset, value);
    }

    @Replace
    public double getDoubleVolatile(Object base, long offset) {
        return Raw.getDouble(base, (int) offset);
    }

    @Replace
    public void putDoubleVolatile(Object base, long offset, double value) {
        Raw.putDouble(base, (int) offset, value);
    }

    @Replace
    public boolean compareAndSetInt(Object base, long offset, int expected, int value) {
        if (Raw.getInt(base, (int) offset) != expected) return false;
        Raw.putInt(base, (int) offset, value);
        return true;
    }

    @Replace
    public int compareAndExchangeInt(Object base, long offset, int expected, int value) {
        int old = Raw.getInt(base, (int) offset);
        if (old == expected) Raw.putInt(base, (int) offset, value);
        return old;
    }

    @Replace
    public int getAndSetInt(Object base, long offset, int value) {
        int old = Raw.getInt(base, (int) offset);
        Raw.putInt(base, (int) offset, value);
        return old;
    }

    @Replace
    public int getAndAddInt(Object base, long offset, int delta) {
        int old = Raw.getInt(base, (int) offset);
        Raw.putInt(base, (int) offset, old + delta);
        return old;
    }

    @Replace
    public boolean compareAndSetReference(Object base, long offset, Object expected, Object value) {
        if (Raw.getRef(base, (int) offset) != expected) return false;
        Raw.putRef(base, (int) offset, value);
        return true;
    }

    @Replace
    public Object compareAndExchangeReference(Object base, long offset, Object expected, Object value) {
        Object old = Raw.getRef(base, (int) offset);
        if (old == expected) Raw.putRef(base, (int) offset, value);
        return old;
    }

    @Replace
    public Object getAndSetReference(Object base, long offset, Object value) {
        Object old = Raw.getRef(base, (int) offset);
        Raw.putRef(base, (int) offset, value);
        return old;
    }

    @Replace
    public boolean compareAndSetLong(Object base, long offset, long expected, long value) {
        if (Raw.getLong(base, (int) offset) != expected) return false;
        Raw.putLong(base, (int) offset, value);
        return true;
    }

    @Replace
    public long compareAndExchangeLong(Object base, long offset, long expected, long value) {
        long old = Raw.getLong(base, (int) offset);
        if (old == expected) Raw.putLong(base, (int) offset, value);
        return old;
    }

    @Replace
    public long getAndSetLong(Object base, long offset, long value) {
        long old = Raw.getLong(base, (int) offset);
        Raw.putLong(base, (int) offset, value);
        return old;
    }

    @Replace
    public long getAndAddLong(Object base, long offset, long delta) {
        long old = Raw.getLong(base, (int) offset);
        Raw.putLong(base, (int) offset, old + delta);
        return old;
    }

    @Replace
    public void loadFence() {}

    @Replace
    public void storeFence() {}

    @Replace
    public void fullFence() {}
}
