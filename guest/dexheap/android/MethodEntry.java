package dexheap.android;

import android.app.ActivityThread;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Starts a program at a method other than main. The host has checked that the arguments suit it. */
public final class MethodEntry {
    private MethodEntry() {}

    /** {@code entry} is CLASS#NAME(DESCRIPTOR). */
    public static void call(String entry, String[] words, ClassLoader loader) throws Throwable {
        int nameStart = entry.indexOf('#') + 1;
        int nameEnd = entry.indexOf('(');
        Class<?> owner = Class.forName(entry.substring(0, nameStart - 1), true, loader);
        String parameters = entry.substring(nameEnd, entry.indexOf(')') + 1) + "V";
        Class<?>[] types = MethodType.fromMethodDescriptorString(parameters, loader).parameterArray();
        Method method = find(owner, entry.substring(nameStart, nameEnd), types);
        method.setAccessible(true);
        try {
            Object receiver = Modifier.isStatic(method.getModifiers()) ? null : instanceOf(owner);
            method.invoke(receiver, argumentsFor(types, words));
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    private static Method find(Class<?> owner, String name, Class<?>[] types) {
        try {
            return owner.getDeclaredMethod(name, types);
        } catch (NoSuchMethodException inherited) {
            return find(owner.getSuperclass(), name, types);
        }
    }

    private static Object instanceOf(Class<?> owner) throws ReflectiveOperationException, IOException {
        for (Field field : owner.getFields()) {
            boolean isSingleton = field.getName().equals("INSTANCE") && field.getType() == owner;
            if (!isSingleton || !Modifier.isStatic(field.getModifiers())) continue;
            field.setAccessible(true);
            return field.get(null);
        }
        for (Constructor<?> constructor : owner.getDeclaredConstructors()) {
            Class<?>[] types = constructor.getParameterTypes();
            if (types.length > 1 || types.length == 1 && !isContext(types[0]) && types[0] != String[].class) continue;
            constructor.setAccessible(true);
            return constructor.newInstance(argumentsFor(types, new String[0]));
        }
        throw new InstantiationException(owner.getName());
    }

    private static Object[] argumentsFor(Class<?>[] types, String[] words) throws IOException {
        Object[] arguments = new Object[types.length];
        int next = 0;
        for (int i = 0; i < types.length; i++) {
            if (isContext(types[i])) arguments[i] = ActivityThread.currentApplication();
            else if (types[i] == String[].class) arguments[i] = Arrays.copyOfRange(words, next, words.length);
            else arguments[i] = convert(types[i], words[next++]);
        }
        return arguments;
    }

    private static boolean isContext(Class<?> type) {
        return type.getName().startsWith("android.");
    }

    private static Object convert(Class<?> type, String word) throws IOException {
        if (type == boolean.class) return Boolean.valueOf(word);
        if (type == char.class) return word.charAt(0);
        if (type == byte.class) return Byte.valueOf(word);
        if (type == short.class) return Short.valueOf(word);
        if (type == int.class) return Integer.valueOf(word);
        if (type == long.class) return Long.valueOf(word);
        if (type == float.class) return Float.valueOf(word);
        if (type == double.class) return Double.valueOf(word);
        if (type == File.class) return new File(word);
        if (type == Path.class) return Path.of(word);
        if (type == InputStream.class) return open(word);
        if (type == Reader.class) return new InputStreamReader(open(word), StandardCharsets.UTF_8);
        if (type == byte[].class) return word.equals("-") ? System.in.readAllBytes() : Files.readAllBytes(Path.of(word));
        return word;
    }

    private static InputStream open(String path) throws IOException {
        return path.equals("-") ? System.in : new FileInputStream(path);
    }
}
