package android.os;

import java.io.Serializable;
import java.util.ArrayList;

@SuppressWarnings("unchecked")
public final class Bundle extends BaseBundle implements Cloneable, Parcelable {
    public static final Bundle EMPTY = new Bundle();

    public static final Creator<Bundle> CREATOR = new Creator<>() {
        @Override
        public Bundle createFromParcel(Parcel source) {
            return source.readBundle();
        }

        @Override
        public Bundle[] newArray(int size) {
            return new Bundle[size];
        }
    };

    public Bundle() {}

    public Bundle(int capacity) {
        mMap.ensureCapacity(capacity);
    }

    public Bundle(ClassLoader loader) {
        mClassLoader = loader;
    }

    public Bundle(Bundle original) {
        this(original.mClassLoader);
        putAll(original);
    }

    @Override
    public Object clone() {
        return new Bundle(this);
    }

    public ClassLoader getClassLoader() {
        return mClassLoader;
    }

    public void setClassLoader(ClassLoader loader) {
        mClassLoader = loader;
    }

    public void putAll(Bundle other) {
        mMap.putAll(other.mMap);
    }

    @Override
    public int describeContents() {
        return 0;
    }

    @Override
    public void writeToParcel(Parcel parcel, int flags) {
        parcel.writeBundle(this);
    }

    @Override
    public String toString() {
        return "Bundle[" + mMap + "]";
    }

    public <T> T getParcelable(String key, Class<T> type) {
        return typed(key, type, null);
    }

    public <T extends Serializable> T getSerializable(String key, Class<T> type) {
        return typed(key, type, null);
    }

    public void putByte(String key, byte value) {
        mMap.put(key, value);
    }

    public byte getByte(String key) {
        return getByte(key, (byte) 0);
    }

    public Byte getByte(String key, byte fallback) {
        return typed(key, Byte.class, fallback);
    }

    public void putByteArray(String key, byte[] value) {
        mMap.put(key, value);
    }

    public byte[] getByteArray(String key) {
        return typed(key, byte[].class, null);
    }

    public void putChar(String key, char value) {
        mMap.put(key, value);
    }

    public char getChar(String key) {
        return getChar(key, (char) 0);
    }

    public char getChar(String key, char fallback) {
        return typed(key, Character.class, fallback);
    }

    public void putCharArray(String key, char[] value) {
        mMap.put(key, value);
    }

    public char[] getCharArray(String key) {
        return typed(key, char[].class, null);
    }

    public void putShort(String key, short value) {
        mMap.put(key, value);
    }

    public short getShort(String key) {
        return getShort(key, (short) 0);
    }

    public short getShort(String key, short fallback) {
        return typed(key, Short.class, fallback);
    }

    public void putShortArray(String key, short[] value) {
        mMap.put(key, value);
    }

    public short[] getShortArray(String key) {
        return typed(key, short[].class, null);
    }

    public void putFloat(String key, float value) {
        mMap.put(key, value);
    }

    public float getFloat(String key) {
        return getFloat(key, 0);
    }

    public float getFloat(String key, float fallback) {
        return typed(key, Float.class, fallback);
    }

    public void putFloatArray(String key, float[] value) {
        mMap.put(key, value);
    }

    public float[] getFloatArray(String key) {
        return typed(key, float[].class, null);
    }

    public void putCharSequence(String key, CharSequence value) {
        mMap.put(key, value);
    }

    public CharSequence getCharSequence(String key) {
        return getCharSequence(key, null);
    }

    public CharSequence getCharSequence(String key, CharSequence fallback) {
        return typed(key, CharSequence.class, fallback);
    }

    public void putBundle(String key, Bundle value) {
        mMap.put(key, value);
    }

    public Bundle getBundle(String key) {
        return typed(key, Bundle.class, null);
    }

    public void putSerializable(String key, Serializable value) {
        mMap.put(key, value);
    }

    public Serializable getSerializable(String key) {
        return typed(key, Serializable.class, null);
    }

    public void putParcelable(String key, Parcelable value) {
        mMap.put(key, value);
    }

    public <T extends Parcelable> T getParcelable(String key) {
        return (T) typed(key, Parcelable.class, null);
    }

    public void putParcelableArray(String key, Parcelable[] value) {
        mMap.put(key, value);
    }

    public Parcelable[] getParcelableArray(String key) {
        return typed(key, Parcelable[].class, null);
    }

    public void putParcelableArrayList(String key, ArrayList<? extends Parcelable> value) {
        mMap.put(key, value);
    }

    public <T extends Parcelable> ArrayList<T> getParcelableArrayList(String key) {
        return (ArrayList<T>) typed(key, ArrayList.class, null);
    }

    public void putStringArrayList(String key, ArrayList<String> value) {
        mMap.put(key, value);
    }

    public ArrayList<String> getStringArrayList(String key) {
        return (ArrayList<String>) typed(key, ArrayList.class, null);
    }

    public void putIntegerArrayList(String key, ArrayList<Integer> value) {
        mMap.put(key, value);
    }

    public ArrayList<Integer> getIntegerArrayList(String key) {
        return (ArrayList<Integer>) typed(key, ArrayList.class, null);
    }
}
