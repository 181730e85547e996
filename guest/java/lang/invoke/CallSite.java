package java.lang.invoke;

import java.util.Objects;

/** The package-private members are those that the JDK's three subclasses use. */
public abstract class CallSite {
    MethodHandle target;

    CallSite(MethodType type) {
        target = MethodHandle.of(Objects.requireNonNull(type), args -> {
            throw new IllegalStateException("uninitialized call site");
        });
    }

    CallSite(MethodHandle target) {
        this.target = Objects.requireNonNull(target);
    }

    CallSite(MethodType type, MethodHandle createTarget) throws Throwable {
        this(type);
        setTargetNormal((MethodHandle) createTarget.invokeWithArguments(this));
    }

    public MethodType type() {
        return target.type;
    }

    public abstract MethodHandle getTarget();

    public abstract void setTarget(MethodHandle newTarget);

    public abstract MethodHandle dynamicInvoker();

    final MethodHandle makeDynamicInvoker() {
        MethodType type = target.type;
        return MethodHandle.of(type, args -> target.exactly(type).call(args));
    }

    final void setTargetNormal(MethodHandle newTarget) {
        if (newTarget.type != target.type) {
            throw new WrongMethodTypeException(newTarget + " should be of type " + target.type);
        }
        target = newTarget;
    }

    final MethodHandle getTargetVolatile() {
        return target;
    }

    final void setTargetVolatile(MethodHandle newTarget) {
        setTargetNormal(newTarget);
    }
}
