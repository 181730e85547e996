package android.os;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The values of a Parcel that carry their type. They come back as they would on Android, from bytes that differ. */
final class ParcelValues {
    private enum Kind { NULL, TEXT, BUNDLE, PARCELABLE, PARCELABLES, LIST, MAP, SERIALIZED }

    private ParcelValues() {}

    private static Kind kindOf(Object value) {
        if (value == null) return Kind.NULL;
        if (value instanceof CharSequence) return Kind.TEXT;
        if (value instanceof Bundle) return Kind.BUNDLE;
        if (value instanceof Map) return Kind.MAP;
        if (value instanceof Parcelable) return Kind.PARCELABLE;
        if (value instanceof Parcelable[]) return Kind.PARCELABLES;
        if (value instanceof List) return Kind.LIST;
        if (value instanceof Serializable) return Kind.SERIALIZED;
        throw new IllegalArgumentException("Parcel: unknown type for value " + value);
    }

    static void write(Parcel parcel, Object value) {
        Kind kind = kindOf(value);
        parcel.writeInt(kind.ordinal());
        switch (kind) {
            case NULL -> {}
            case TEXT -> parcel.writeString(value.toString());
            case BUNDLE -> parcel.writeBundle((Bundle) value);
            case PARCELABLE -> parcel.writeParcelable((Parcelable) value, 0);
            case PARCELABLES -> parcel.writeList(Arrays.asList((Parcelable[]) value));
            case LIST -> parcel.writeList((List<?>) value);
            case MAP -> {
                parcel.writeList(new ArrayList<>(((Map<?, ?>) value).keySet()));
                for (Object each : ((Map<?, ?>) value).values()) write(parcel, each);
            }
            case SERIALIZED -> writeSerializable(parcel, (Serializable) value);
        }
    }

    static Object read(Parcel parcel, ClassLoader loader) {
        int code = parcel.readInt();
        if (code < 0 || code >= Kind.values().length) throw new BadParcelableException("Unknown type code " + code);
        return switch (Kind.values()[code]) {
            case NULL -> null;
            case TEXT -> parcel.readString();
            case BUNDLE -> parcel.readBundle(loader);
            case PARCELABLE -> readParcelable(parcel, loader);
            case PARCELABLES -> parcel.readArrayList(loader).toArray(new Parcelable[0]);
            case LIST -> parcel.readArrayList(loader);
            case MAP -> {
                Map<Object, Object> map = new HashMap<>();
                for (Object key : parcel.readArrayList(loader)) map.put(key, read(parcel, loader));
                yield map;
            }
            case SERIALIZED -> readSerializable(parcel);
        };
    }

    static Object readParcelable(Parcel parcel, ClassLoader loader) {
        String name = parcel.readString();
        if (name == null) return null;
        try {
            ClassLoader source = loader == null ? ClassLoader.getSystemClassLoader() : loader;
            Field field = Class.forName(name, true, source).getField("CREATOR");
            field.setAccessible(true);
            Object creator = field.get(null);
            return creator instanceof Parcelable.ClassLoaderCreator<?> withLoader
                    ? withLoader.createFromParcel(parcel, loader)
                    : ((Parcelable.Creator<?>) creator).createFromParcel(parcel);
        } catch (ReflectiveOperationException failure) {
            throw new BadParcelableException(failure);
        }
    }

    static void writeSerializable(Parcel parcel, Serializable value) {
        parcel.writeString(value == null ? null : value.getClass().getName());
        if (value == null) return;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
            output.writeObject(value);
        } catch (IOException failure) {
            throw new BadParcelableException(failure);
        }
        parcel.writeByteArray(bytes.toByteArray());
    }

    static Serializable readSerializable(Parcel parcel) {
        if (parcel.readString() == null) return null;
        try (ObjectInputStream input = new ObjectInputStream(new ByteArrayInputStream(parcel.createByteArray()))) {
            return (Serializable) input.readObject();
        } catch (IOException | ClassNotFoundException failure) {
            throw new BadParcelableException(failure);
        }
    }
}
