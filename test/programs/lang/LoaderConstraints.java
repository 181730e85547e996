import dalvik.system.PathClassLoader;
import java.net.JarURLConnection;
import java.util.Set;

/** Two loaders that define their own Value cannot hand one over. */
public class LoaderConstraints {
    public static class Value {}

    public interface Maker {
        Value make();
    }

    public static class Base {
        public Sub sub() {
            return null;
        }

        public static void take(Value value) {}
    }

    public static class Sub extends Base {
        @Override
        public Sub sub() {
            return this;
        }
    }

    public static class Implementing implements Maker, Runnable {
        public Value make() {
            return new Value();
        }

        public void run() {
            Base.take(new Value());
        }
    }

    interface Action {
        void run(Object instance) throws Exception;
    }

    /** Runs the action on an instance from a loader that has its own copy of each of the named classes. */
    static void attempt(String label, Action action, String first, String... others) throws Exception {
        ClassLoader app = LoaderConstraints.class.getClassLoader();
        JarURLConnection own = (JarURLConnection) app.getResource("LoaderConstraints.class").openConnection();
        ClassLoader loader = new PathClassLoader(own.getJarFileURL().getPath(), app) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                String simple = name.substring(name.indexOf('$') + 1);
                return simple.equals(first) || Set.of(others).contains(simple) ? findClass(name) : app.loadClass(name);
            }
        };
        try {
            action.run(loader.loadClass("LoaderConstraints$" + first).getConstructor().newInstance());
            System.out.println(label + ": ran");
        } catch (LinkageError e) {
            System.out.println(label + ": " + e.getMessage());
        }
    }

    public static void main(String[] args) throws Exception {
        new Value();
        new Sub();
        attempt("shared", instance -> ((Maker) instance).make(), "Implementing");
        attempt("interface", instance -> ((Maker) instance).make(), "Implementing", "Value");
        attempt("argument", instance -> ((Runnable) instance).run(), "Implementing", "Value");
        attempt("override", instance -> ((Base) instance).sub(), "Sub");
    }
}
