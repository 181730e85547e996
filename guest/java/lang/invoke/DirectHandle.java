package java.lang.invoke;

import static java.lang.invoke.MethodHandleInfo.REF_invokeSpecial;
import static java.lang.invoke.MethodHandleInfo.REF_newInvokeSpecial;

import dexheap.vm.Calls;
import dexheap.vm.Classes;
import dexheap.vm.Raw;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;

/**
 * A handle to a field, method or constructor. It calls through the VM until it is hot, and then gets generated code.
 */
final class DirectHandle extends MethodHandle {
    final Target target;
    /** Null unless the target is a field. */
    private final VarHandle variable;

    private int calls;

    private DirectHandle(MethodType type, Target target, VarHandle variable) {
        super(type);
        this.target = target;
        this.variable = variable;
    }

    /** {@code receiver} is the target's owner or a subtype of it. */
    static MethodHandle of(Target target, Class<?> receiver) {
        MethodType type = target.getMethodType();
        if (target.kind == REF_newInvokeSpecial) type = type.changeReturnType(target.owner);
        if (target.takesReceiver()) type = type.insertParameterTypes(0, receiver);
        VarHandle variable = target.executable == null ? target.variable(receiver, true) : null;
        boolean varargs = target.isVarArgs() && type.lastParameterType().isArray();
        return new DirectHandle(type, target, variable).withVarargs(varargs);
    }

    static Target targetOf(MethodHandle handle) {
        if (handle.asFixedArity() instanceof DirectHandle direct) return direct.target;
        throw new IllegalArgumentException("not a direct method handle");
    }

    @Override
    Object call(Object[] args) throws Throwable {
        Entry generated = entry;
        if (generated != null) return generated.call(args);
        Object result = callThroughVm(args);
        // Only after a call has succeeded: generated code need not repeat the checks that depend on the target alone.
        if (++calls == Calls.BEFORE_GENERATING) generateEntry();
        return result;
    }

    private Object callThroughVm(Object[] args) throws Throwable {
        Executable executable = target.executable;
        if (!target.takesReceiver()) Classes.ensureInitialized(target.owner);
        if (executable == null) {
            return VarHandleAccess.access(variable, target.writes() ? VarHandleAccess.SET : VarHandleAccess.GET, args);
        }
        if (executable instanceof Constructor<?> constructor) {
            if (Modifier.isAbstract(target.owner.getModifiers())) {
                throw new InstantiationException(target.owner.getName());
            }
            return Calls.construct(constructor, args);
        }
        if (!target.takesReceiver()) return Calls.invoke(executable, null, args, false);
        Object receiver = args[0];
        if (receiver == null) throw new NullPointerException("null receiver");
        // explicitCastArguments lets anything pass for an interface.
        if (!target.owner.isInstance(receiver)) {
            throw new IncompatibleClassChangeError(receiver.getClass().getName() + " does not implement "
                    + target.owner.getName());
        }
        boolean virtual = target.kind != REF_invokeSpecial;
        return Calls.invoke(executable, receiver, Arguments.slice(args, 1, args.length), virtual);
    }

    private void generateEntry() throws InstantiationException {
        String descriptor = target.executable == null
                ? target.fieldType.descriptorString() : target.getMethodType().descriptorString();
        Class<?> generated = defineEntry(target.kind, target.owner, target.name, descriptor);
        if (generated != null) entry = Raw.cast(Classes.allocate(generated));
    }

    /** Null for a target that no instruction can name from another class, and in a release build. */
    private static native Class<?> defineEntry(int kind, Class<?> owner, String name, String descriptor);
}
