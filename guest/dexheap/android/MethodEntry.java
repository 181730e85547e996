package dexheap.android;

import android.app.ActivityThread;
import android.app.Application;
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

/** Starts a program at a method other than main. The host has checked the words, and put a tag before each. */
public final class MethodEntry {
    private static final char NULL = '0';
    private static final char BYTES = 'b';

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
            if (!takesOnlyContexts(types)) continue;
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
            else if (types[i] == String[].class) arguments[i] = restOf(words, next);
            else arguments[i] = read(types[i], words[next++]);
        }
        return arguments;
    }

    private static String[] restOf(String[] words, int first) throws IOException {
        String[] rest = new String[words.length - first];
        for (int i = 0; i < rest.length; i++) rest[i] = (String) read(String.class, words[first + i]);
        return rest;
    }

    private static Object read(Class<?> type, String word) throws IOException {
        if (word.charAt(0) == NULL) return null;
        String text = word.substring(1);
        return word.charAt(0) == BYTES ? text.getBytes(StandardCharsets.ISO_8859_1) : convert(type, text);
    }

    private static boolean takesOnlyContexts(Class<?>[] types) {
        for (Class<?> type : types) {
            if (!isContext(type)) return false;
        }
        return true;
    }

    private static boolean isContext(Class<?> type) {
        return type.getName().startsWith("android.") && type.isAssignableFrom(Application.class);
    }

    /** The host also calls this, for the files that a call's arguments name. */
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
