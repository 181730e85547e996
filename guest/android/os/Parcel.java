package android.os;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers, strings and arrays have Android's encoding: little-endian, padded to four bytes. Reading past the end gives
 * zeros, as it does there. The data is on the heap, where Android's is native. It carries no binders or descriptors.
 */
public final class Parcel {
    private static final int NULL_LENGTH = -1;

    private ByteBuffer data = bufferOf(new byte[0]);
    private int size;
    private int position;

    private Parcel() {}

    public static Parcel obtain() {
        return new Parcel();
    }

    public void recycle() {
        unmarshall(new byte[0], 0, 0);
    }

    public int dataSize() {
        return size;
    }

    public int dataAvail() {
        return Math.max(0, size - position);
    }

    public int dataPosition() {
        return position;
    }

    public void setDataPosition(int position) {
        this.position = position;
    }

    public byte[] marshall() {
        return Arrays.copyOf(data.array(), size);
    }

    public void unmarshall(byte[] bytes, int offset, int length) {
        data = bufferOf(Arrays.copyOfRange(bytes, offset, offset + length));
        size = position = length;
    }

    private static ByteBuffer bufferOf(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns where to write. It may replace {@link #data}, so call it first. */
    private int reserve(int bytes) {
        int start = position;
        position += (bytes + 3) & ~3;
        if (position > data.capacity()) data = bufferOf(Arrays.copyOf(data.array(), Math.max(position, 2 * size)));
        size = Math.max(size, position);
        return start;
    }

    /** Returns where to read, or -1 if too little is left. */
    private int consume(long bytes) {
        long padded = (bytes + 3) & ~3;
        if (bytes < 0 || padded > dataAvail()) return -1;
        position += (int) padded;
        return position - (int) padded;
    }

    /** Every element takes a word at least, so a longer count is damage. */
    int readLength() {
        int length = readInt();
        return length > dataAvail() / Integer.BYTES ? NULL_LENGTH : length;
    }

    public void writeInt(int value) {
        int at = reserve(Integer.BYTES);
        data.putInt(at, value);
    }

    public int readInt() {
        int at = consume(Integer.BYTES);
        return at < 0 ? 0 : data.getInt(at);
    }

    public void writeLong(long value) {
        int at = reserve(Long.BYTES);
        data.putLong(at, value);
    }

    public long readLong() {
        int at = consume(Long.BYTES);
        return at < 0 ? 0 : data.getLong(at);
    }

    public void writeFloat(float value) {
        writeInt(Float.floatToRawIntBits(value));
    }

    public float readFloat() {
        return Float.intBitsToFloat(readInt());
    }

    public void writeDouble(double value) {
        writeLong(Double.doubleToRawLongBits(value));
    }

    public double readDouble() {
        return Double.longBitsToDouble(readLong());
    }

    public void writeByte(byte value) {
        writeInt(value);
    }

    public byte readByte() {
        return (byte) readInt();
    }

    public void writeBoolean(boolean value) {
        writeInt(value ? 1 : 0);
    }

    public boolean readBoolean() {
        return readInt() != 0;
    }

    /** Its length, then UTF-16 with a terminator. */
    public void writeString(String value) {
        writeInt(value == null ? NULL_LENGTH : value.length());
        if (value == null) return;
        int at = reserve(2 * value.length() + 2);
        for (int i = 0; i <= value.length(); i++) data.putChar(at + 2 * i, i < value.length() ? value.charAt(i) : 0);
    }

    public String readString() {
        int length = readInt();
        int at = length < 0 ? -1 : consume(2L * length + 2);
        if (at < 0) return null;
        char[] units = new char[length];
        for (int i = 0; i < length; i++) units[i] = data.getChar(at + 2 * i);
        return new String(units);
    }

    public void writeByteArray(byte[] bytes) {
        writeByteArray(bytes, 0, bytes == null ? 0 : bytes.length);
    }

    public void writeByteArray(byte[] bytes, int offset, int length) {
        writeInt(bytes == null ? NULL_LENGTH : length);
        if (bytes == null) return;
        int at = reserve(length);
        data.put(at, bytes, offset, length);
    }

    public byte[] createByteArray() {
        int length = readInt();
        int at = consume(length);
        return at < 0 ? null : Arrays.copyOfRange(data.array(), at, at + length);
    }

    public void readByteArray(byte[] into) {
        byte[] bytes = createByteArray();
        if (bytes == null || bytes.length != into.length) throw new RuntimeException("bad array lengths");
        System.arraycopy(bytes, 0, into, 0, into.length);
    }

    public void writeBooleanArray(boolean[] values) {
        writeInt(values == null ? NULL_LENGTH : values.length);
        for (int i = 0; values != null && i < values.length; i++) writeBoolean(values[i]);
    }

    public boolean[] createBooleanArray() {
        int length = readLength();
        boolean[] values = length < 0 ? null : new boolean[length];
        for (int i = 0; i < length; i++) values[i] = readBoolean();
        return values;
    }

    public void writeIntArray(int[] values) {
        writeInt(values == null ? NULL_LENGTH : values.length);
        for (int i = 0; values != null && i < values.length; i++) writeInt(values[i]);
    }

    public int[] createIntArray() {
        int length = readLength();
        int[] values = length < 0 ? null : new int[length];
        for (int i = 0; i < length; i++) values[i] = readInt();
        return values;
    }

    public void writeLongArray(long[] values) {
        writeInt(values == null ? NULL_LENGTH : values.length);
        for (int i = 0; values != null && i < values.length; i++) writeLong(values[i]);
    }

    public long[] createLongArray() {
        int length = readLength();
        long[] values = length < 0 ? null : new long[length];
        for (int i = 0; i < length; i++) values[i] = readLong();
        return values;
    }

    public void writeFloatArray(float[] values) {
        writeInt(values == null ? NULL_LENGTH : values.length);
        for (int i = 0; values != null && i < values.length; i++) writeFloat(values[i]);
    }

    public float[] createFloatArray() {
        int length = readLength();
        float[] values = length < 0 ? null : new float[length];
        for (int i = 0; i < length; i++) values[i] = readFloat();
        return values;
    }

    public void writeDoubleArray(double[] values) {
        writeInt(values == null ? NULL_LENGTH : values.length);
        for (int i = 0; values != null && i < values.length; i++) writeDouble(values[i]);
    }

    public double[] createDoubleArray() {
        int length = readLength();
        double[] values = length < 0 ? null : new double[length];
        for (int i = 0; i < length; i++) values[i] = readDouble();
        return values;
    }

    public void writeStringArray(String[] values) {
        writeInt(values == null ? NULL_LENGTH : values.length);
        for (int i = 0; values != null && i < values.length; i++) writeString(values[i]);
    }

    public String[] createStringArray() {
        int length = readLength();
        String[] values = length < 0 ? null : new String[length];
        for (int i = 0; i < length; i++) values[i] = readString();
        return values;
    }

    public void writeStringList(List<String> values) {
        writeStringArray(values == null ? null : values.toArray(new String[0]));
    }

    public ArrayList<String> createStringArrayList() {
        String[] values = createStringArray();
        return values == null ? null : new ArrayList<>(Arrays.asList(values));
    }

    public void readStringList(List<String> into) {
        refill(into, createStringArrayList());
    }

    public <T extends Parcelable> void writeTypedObject(T value, int flags) {
        writeBoolean(value != null);
        if (value != null) value.writeToParcel(this, flags);
    }

    public <T> T readTypedObject(Parcelable.Creator<T> creator) {
        return readBoolean() ? creator.createFromParcel(this) : null;
    }

    public <T extends Parcelable> void writeTypedList(List<T> values) {
        writeInt(values == null ? NULL_LENGTH : values.size());
        if (values != null) for (T value : values) writeTypedObject(value, 0);
    }

    public <T> ArrayList<T> createTypedArrayList(Parcelable.Creator<T> creator) {
        int length = readLength();
        ArrayList<T> values = length < 0 ? null : new ArrayList<>(length);
        for (int i = 0; i < length; i++) values.add(readTypedObject(creator));
        return values;
    }

    public <T> void readTypedList(List<T> into, Parcelable.Creator<T> creator) {
        refill(into, createTypedArrayList(creator));
    }

    public <T extends Parcelable> void writeTypedArray(T[] values, int flags) {
        writeTypedList(values == null ? null : Arrays.asList(values));
    }

    public <T> T[] createTypedArray(Parcelable.Creator<T> creator) {
        List<T> values = createTypedArrayList(creator);
        return values == null ? null : values.toArray(creator.newArray(values.size()));
    }

    private static <T> void refill(List<T> into, List<T> values) {
        into.clear();
        if (values != null) into.addAll(values);
    }

    public void writeParcelable(Parcelable value, int flags) {
        writeString(value == null ? null : value.getClass().getName());
        if (value != null) value.writeToParcel(this, flags);
    }

    @SuppressWarnings("unchecked")
    public <T extends Parcelable> T readParcelable(ClassLoader loader) {
        return (T) ParcelValues.readParcelable(this, loader);
    }

    public <T> T readParcelable(ClassLoader loader, Class<T> type) {
        return type.cast(ParcelValues.readParcelable(this, loader));
    }

    public void writeSerializable(Serializable value) {
        ParcelValues.writeSerializable(this, value);
    }

    public Serializable readSerializable() {
        return ParcelValues.readSerializable(this);
    }

    public void writeValue(Object value) {
        ParcelValues.write(this, value);
    }

    public Object readValue(ClassLoader loader) {
        return ParcelValues.read(this, loader);
    }

    public void writeList(List<?> values) {
        writeInt(values == null ? NULL_LENGTH : values.size());
        if (values != null) for (Object value : values) writeValue(value);
    }

    public ArrayList<Object> readArrayList(ClassLoader loader) {
        int length = readLength();
        ArrayList<Object> values = length < 0 ? null : new ArrayList<>(length);
        for (int i = 0; i < length; i++) values.add(readValue(loader));
        return values;
    }

    @SuppressWarnings({"rawtypes", "unchecked"})
    public void readList(List into, ClassLoader loader) {
        List<Object> values = readArrayList(loader);
        if (values != null) into.addAll(values);
    }

    public void writeBundle(Bundle bundle) {
        writeInt(bundle == null ? NULL_LENGTH : bundle.size());
        if (bundle == null) return;
        for (String key : bundle.keySet()) {
            writeString(key);
            writeValue(bundle.get(key));
        }
    }

    public Bundle readBundle() {
        return readBundle(null);
    }

    public Bundle readBundle(ClassLoader loader) {
        int length = readLength();
        Bundle bundle = length < 0 ? null : new Bundle(loader);
        for (int i = 0; i < length; i++) bundle.mMap.put(readString(), readValue(loader));
        return bundle;
    }
}
