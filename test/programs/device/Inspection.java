// flags: --api 10 -Xss64k
import dalvik.system.VMStack;
import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.Permission;
import java.security.Policy;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.PropertyPermission;

@SuppressWarnings("removal")
public class Inspection {
    static final Permission SECRET = new PropertyPermission("secret", "read");
    static boolean isAppDenied;

    public static void main(String[] args) throws Exception {
        ProtectionDomain app = Inspection.class.getProtectionDomain();
        System.out.println("in /data/app: " + app.getCodeSource().getLocation().getPath().startsWith("/data/app/"));
        System.out.println("no policy: " + attempt());
        Policy.setPolicy(new Policy() {
            @Override
            public boolean implies(ProtectionDomain domain, Permission permission) {
                return domain == app && !(isAppDenied && permission.equals(SECRET));
            }
        });
        System.out.println("granted: " + attempt());

        AccessControlContext library = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, null)});
        PrivilegedAction<String> plain = Inspection::attempt;
        System.out.println("for a library: " + AccessController.doPrivileged(plain, library));
        PrivilegedAction<String> vouching = () -> AccessController.doPrivileged(plain);
        System.out.println("vouched for: " + AccessController.doPrivileged(vouching, library));
        PrivilegedAction<Thread> spawning = () -> new Thread(() -> System.out.println("its thread: " + attempt()));
        Thread thread = AccessController.doPrivileged(spawning, library);
        thread.start();
        thread.join();

        System.setSecurityManager(new SecurityManager());
        System.out.println("property: " + System.getProperty("secret"));
        isAppDenied = true;
        try {
            System.getProperty("secret");
        } catch (SecurityException denied) {
            System.out.println(denied.getMessage());
        }
        Outer.call();
    }

    static String attempt() {
        try {
            AccessController.checkPermission(SECRET);
            return "allowed";
        } catch (SecurityException denied) {
            return "denied";
        }
    }

    static class Outer {
        static void call() {
            Inner.call();
        }
    }

    static class Inner {
        static void call() {
            System.out.println(Arrays.toString(VMStack.getClasses(-1)) + " " + VMStack.getStackClass2());
            System.out.println(VMStack.getCallingClassLoader() == Outer.class.getClassLoader());
        }
    }
}
