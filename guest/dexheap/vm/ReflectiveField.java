package dexheap.vm;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import jdk.internal.reflect.FieldAccessor;

/**
 * What Field's getters and setters do after their access checks. One class serves every type, so that the calls
 * to it can be inlined. A primitive access of another type than the field's goes through a box.
 */
public final class ReflectiveField implements FieldAccessor {
    private final Field field;
    private final Class<?> owner;
    private final Class<?> type;
    /** The first letter of the type's descriptor, or L for an array. */
    private final char kind;

    private final boolean isStatic;
    private final boolean isReadOnly;
    private final int offset;

    public ReflectiveField(Field field, boolean isReadOnly) {
        this.field = field;
        this.owner = field.getDeclaringClass();
        this.type = field.getType();
        this.kind = type.isPrimitive() ? type.descriptorString().charAt(0) : 'L';
        this.isStatic = Modifier.isStatic(field.getModifiers());
        this.isReadOnly = isReadOnly;
        this.offset = Members.offsetOf(field);
    }

    private Object base(Object receiver) {
        if (!isStatic) return ReflectiveCall.checkReceiver(owner, receiver);
        Classes.ensureInitialized(owner);
        return null;
    }

    private Object writableBase(Object receiver) throws IllegalAccessException {
        Object base = base(receiver);
        if (isReadOnly) throw new IllegalAccessException("Cannot set final " + name());
        return base;
    }

    private String name() {
        return "field " + owner.getName() + "." + field.getName();
    }

    @Override
    public Object get(Object receiver) {
        Object base = base(receiver);
        if (kind == 'L') return Raw.getRef(base, offset);
        if (kind == 'I') return Raw.getInt(base, offset);
        if (kind == 'J') return Raw.getLong(base, offset);
        if (kind == 'Z') return Raw.getByte(base, offset) != 0;
        if (kind == 'D') return Raw.getDouble(base, offset);
        if (kind == 'F') return Raw.getFloat(base, offset);
        if (kind == 'C') return Raw.getChar(base, offset);
        if (kind == 'S') return Raw.getShort(base, offset);
        return Raw.getByte(base, offset);
    }

    private Object getAs(Object receiver, Class<?> wanted) {
        Object value = get(receiver);
        Object widened = kind == 'L' ? null : Primitives.widen(value, wanted);
        if (widened == null) throw new IllegalArgumentException(name() + " cannot be read as " + wanted);
        return widened;
    }

    @Override
    public void set(Object receiver, Object given) throws IllegalAccessException {
        Object base = writableBase(receiver);
        Object value = kind == 'L' ? given : Primitives.widen(given, type);
        if (kind == 'L' ? value != null && !type.isInstance(value) : value == null) throw mismatch(given);
        if (kind == 'L') Raw.putRef(base, offset, value);
        else if (kind == 'I') Raw.putInt(base, offset, (Integer) value);
        else if (kind == 'J') Raw.putLong(base, offset, (Long) value);
        else if (kind == 'Z') Raw.putByte(base, offset, (byte) ((Boolean) value ? 1 : 0));
        else if (kind == 'D') Raw.putDouble(base, offset, (Double) value);
        else if (kind == 'F') Raw.putFloat(base, offset, (Float) value);
        else if (kind == 'C') Raw.putChar(base, offset, (Character) value);
        else if (kind == 'S') Raw.putShort(base, offset, (Short) value);
        else Raw.putByte(base, offset, (Byte) value);
    }

    private void setPrimitive(Object receiver, Object box) throws IllegalAccessException {
        if (kind == 'L') throw mismatch(box);
        set(receiver, box);
    }

    private IllegalArgumentException mismatch(Object given) {
        return new IllegalArgumentException(
                name() + " has type " + type.getTypeName() + ", got " + ReflectiveCall.typeOf(given));
    }

    @Override
    public boolean getBoolean(Object receiver) {
        return (Boolean) getAs(receiver, boolean.class);
    }

    @Override
    public void setBoolean(Object receiver, boolean value) throws IllegalAccessException {
        setPrimitive(receiver, value);
    }

    @Override
    public byte getByte(Object receiver) {
        return (Byte) getAs(receiver, byte.class);
    }

    @Override
    public void setByte(Object receiver, byte value) throws IllegalAccessException {
        setPrimitive(receiver, value);
    }

    @Override
    public char getChar(Object receiver) {
        return (Character) getAs(receiver, char.class);
    }

    @Override
    public void setChar(Object receiver, char value) throws IllegalAccessException {
        setPrimitive(receiver, value);
    }

    @Override
    public short getShort(Object receiver) {
        return (Short) getAs(receiver, short.class);
    }

    @Override
    public void setShort(Object receiver, short value) throws IllegalAccessException {
        setPrimitive(receiver, value);
    }

    @Override
    public int getInt(Object receiver) {
        return kind == 'I' ? Raw.getInt(base(receiver), offset) : (Integer) getAs(receiver, int.class);
    }

    @Override
    public void setInt(Object receiver, int value) throws IllegalAccessException {
        if (kind == 'I') Raw.putInt(writableBase(receiver), offset, value);
        else setPrimitive(receiver, value);
    }

    @Override
    public long getLong(Object receiver) {
        return kind == 'J' ? Raw.getLong(base(receiver), offset) : (Long) getAs(receiver, long.class);
    }

    @Override
    public void setLong(Object receiver, long value) throws IllegalAccessException {
        if (kind == 'J') Raw.putLong(writableBase(receiver), offset, value);
        else setPrimitive(receiver, value);
    }

    @Override
    public float getFloat(Object receiver) {
        return (Float) getAs(receiver, float.class);
    }

    @Override
    public void setFloat(Object receiver, float value) throws IllegalAccessException {
        setPrimitive(receiver, value);
    }

    @Override
    public double getDouble(Object receiver) {
        return kind == 'D' ? Raw.getDouble(base(receiver), offset) : (Double) getAs(receiver, double.class);
    }

    @Override
    public void setDouble(Object receiver, double value) throws IllegalAccessException {
        if (kind == 'D') Raw.putDouble(writableBase(receiver), offset, value);
        else setPrimitive(receiver, value);
    }
}
