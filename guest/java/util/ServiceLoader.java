package java.util;

import dexheap.io.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Finds providers in META-INF/services alone, as Android does. The class library lists its own there too. */
public final class ServiceLoader<S> implements Iterable<S> {
    /** A provider that has been found, but perhaps not yet created. */
    public interface Provider<S> extends Supplier<S> {
        Class<? extends S> type();

        @Override
        S get();
    }

    private final Class<S> service;
    /** Null for the class library. */
    private final ClassLoader loader;
    private final List<S> created = new ArrayList<>();
    private Iterator<Provider<S>> remaining;

    private ServiceLoader(Class<S> service, ClassLoader loader) {
        this.service = Objects.requireNonNull(service);
        this.loader = loader;
        reload();
    }

    public static <S> ServiceLoader<S> load(Class<S> service, ClassLoader loader) {
        return new ServiceLoader<>(service, loader == null ? ClassLoader.getSystemClassLoader() : loader);
    }

    public static <S> ServiceLoader<S> load(Class<S> service) {
        return load(service, Thread.currentThread().getContextClassLoader());
    }

    public static <S> ServiceLoader<S> loadInstalled(Class<S> service) {
        return new ServiceLoader<>(service, null);
    }

    static <S> ServiceLoader<S> load(Class<S> service, ClassLoader loader, Module caller) {
        return load(service, loader);
    }

    public void reload() {
        created.clear();
        remaining = new Declarations();
    }

    @Override
    public Iterator<S> iterator() {
        return new Iterator<>() {
            private int index;

            @Override
            public boolean hasNext() {
                return index < created.size() || remaining.hasNext();
            }

            @Override
            public S next() {
                if (index >= created.size()) created.add(remaining.next().get());
                return created.get(index++);
            }
        };
    }

    public Stream<Provider<S>> stream() {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(new Declarations(), Spliterator.ORDERED), false);
    }

    public Optional<S> findFirst() {
        Iterator<S> providers = iterator();
        return providers.hasNext() ? Optional.of(providers.next()) : Optional.empty();
    }

    @Override
    public String toString() {
        return "java.util.ServiceLoader[" + service.getName() + "]";
    }

    private ServiceConfigurationError failure(String problem, Throwable cause) {
        return new ServiceConfigurationError(service.getName() + ": " + problem, cause);
    }

    /** Reads one file at a time, so that a bad one spoils nothing before it. */
    private final class Declarations implements Iterator<Provider<S>> {
        private final Set<String> seen = new HashSet<>();
        private final Deque<String> names = new ArrayDeque<>();
        private Enumeration<URL> files;

        @Override
        public boolean hasNext() {
            try {
                String path = "META-INF/services/" + service.getName();
                if (files == null) files = loader == null ? Resources.findAll(0, path) : loader.getResources(path);
                while (names.isEmpty() && files.hasMoreElements()) read(files.nextElement());
            } catch (IOException e) {
                throw failure("Error reading configuration file", e);
            }
            return !names.isEmpty();
        }

        private void read(URL file) throws IOException {
            String text;
            try (InputStream in = file.openStream()) {
                text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
            }
            for (String line : text.replace("\uFEFF", "").replace('\r', '\n').split("\n")) {
                int comment = line.indexOf('#');
                String name = (comment < 0 ? line : line.substring(0, comment)).trim();
                if (!isClassName(name)) throw failure(file + ": Illegal provider-class name: " + name, null);
                if (!name.isEmpty() && seen.add(name)) names.add(name);
            }
        }

        private static boolean isClassName(String name) {
            for (int i = 0; i < name.length(); i = name.offsetByCodePoints(i, 1)) {
                int point = name.codePointAt(i);
                boolean legal = i == 0 ? Character.isJavaIdentifierStart(point) : Character.isJavaIdentifierPart(point);
                if (!legal && (i == 0 || point != '.')) return false;
            }
            return true;
        }

        @Override
        public Provider<S> next() {
            if (!hasNext()) throw new NoSuchElementException();
            String name = names.remove();
            try {
                Class<?> type = Class.forName(name, false, loader);
                if (!service.isAssignableFrom(type)) throw failure("Provider " + name + " not a subtype", null);
                return new Declared(type.asSubclass(service));
            } catch (ClassNotFoundException e) {
                throw failure("Provider " + name + " not found", e);
            }
        }
    }

    private final class Declared implements Provider<S> {
        private final Class<? extends S> type;

        Declared(Class<? extends S> type) {
            this.type = type;
        }

        @Override
        public Class<? extends S> type() {
            return type;
        }

        @Override
        public S get() {
            try {
                return type.getConstructor().newInstance();
            } catch (ReflectiveOperationException | LinkageError e) {
                Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
                throw failure("Provider " + type.getName() + " could not be instantiated", cause);
            }
        }
    }
}
