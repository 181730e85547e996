package java.lang.invoke;

import static java.lang.invoke.MethodHandleInfo.REF_invokeSpecial;
import static java.lang.invoke.MethodHandleInfo.REF_invokeStatic;
import static java.lang.invoke.MethodHandleInfo.REF_newInvokeSpecial;

import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Modifier;

/** What the code generated for invoke-custom and const-method-handle calls, the first time that it runs. */
final class Linkage {
    private Linkage() {}

    static CallSite bootstrap(Class<?> caller, MethodHandle bootstrap, String name, MethodType type, Object[] extra) {
        try {
            Object result =
                    bootstrap.invokeWithArguments(Arguments.splice(extra, 0, 0, new Lookup(caller), name, type));
            if (!(result instanceof CallSite site)) {
                throw new ClassCastException("Bootstrap method did not return a CallSite");
            }
            site.getTarget().exactly(type);
            return site;
        } catch (Error error) {
            throw error;
        } catch (Throwable thrown) {
            throw new BootstrapMethodError("Exception from call site " + name + " bootstrap method", thrown);
        }
    }

    static MethodHandle fieldHandle(Class<?> caller, int kind, Class<?> owner, String name, Class<?> type) {
        try {
            return LookupAccess.handle(new Lookup(caller), owner, Target.field(kind, owner, name, type));
        } catch (ReflectiveOperationException failure) {
            throw errorFor(failure);
        }
    }

    static MethodHandle methodHandle(Class<?> caller, int kind, Class<?> owner, String name, MethodType type) {
        Lookup lookup = new Lookup(caller);
        try {
            if (kind == REF_invokeStatic) return lookup.findStatic(owner, name, type);
            if (kind == REF_newInvokeSpecial) return lookup.findConstructor(owner, type);
            // Dex names a nestmate's private method as it does a super call.
            if (kind == REF_invokeSpecial && !Modifier.isPrivate(Target.method(kind, owner, name, type).modifiers)) {
                return lookup.findSpecial(owner, name, type, caller);
            }
            return lookup.findVirtual(owner, name, type);
        } catch (ReflectiveOperationException failure) {
            throw errorFor(failure);
        }
    }

    private static LinkageError errorFor(ReflectiveOperationException failure) {
        String message = failure.getMessage();
        LinkageError error = failure instanceof NoSuchFieldException ? new NoSuchFieldError(message)
                : failure instanceof NoSuchMethodException ? new NoSuchMethodError(message)
                : new IllegalAccessError(message);
        error.initCause(failure);
        return error;
    }
}
