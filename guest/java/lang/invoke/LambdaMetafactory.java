package java.lang.invoke;

import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.Set;

/** For programs that call the factory themselves. The linker turns lambdas in bytecode into classes without it. */
public final class LambdaMetafactory {
    public static final int FLAG_SERIALIZABLE = 1;
    public static final int FLAG_MARKERS = 2;
    public static final int FLAG_BRIDGES = 4;

    private LambdaMetafactory() {}

    public static CallSite metafactory(MethodHandles.Lookup caller, String name, MethodType factoryType,
            MethodType interfaceType, MethodHandle implementation, MethodType dynamicType)
            throws LambdaConversionException {
        return altMetafactory(caller, name, factoryType, interfaceType, implementation, dynamicType, 0);
    }

    public static CallSite altMetafactory(MethodHandles.Lookup caller, String name, MethodType factoryType,
            Object... args)
            throws LambdaConversionException {
        MethodType dynamicType = (MethodType) args[2];
        int flags = (int) args[3];
        Set<Class<?>> interfaces = new LinkedHashSet<>();
        interfaces.add(factoryType.returnType());
        int markerCount = (flags & FLAG_MARKERS) == 0 ? 0 : (int) args[4];
        for (int i = 0; i < markerCount; i++) interfaces.add((Class<?>) args[5 + i]);
        if ((flags & FLAG_SERIALIZABLE) != 0) interfaces.add(Serializable.class);
        for (Class<?> type : interfaces) {
            if (!type.isInterface()) throw new LambdaConversionException(type.getName() + " is not an interface");
        }
        if (!caller.hasFullPrivilegeAccess()) throw new LambdaConversionException("Invalid caller: " + caller);

        MethodHandle body;
        try {
            body = ((MethodHandle) args[1]).asFixedArity().asType(
                    dynamicType.insertParameterTypes(0, factoryType.parameterArray()));
        } catch (WrongMethodTypeException mismatch) {
            throw new LambdaConversionException(mismatch.getMessage(), mismatch);
        }
        Class<?>[] types = interfaces.toArray(new Class<?>[0]);
        ClassLoader loader = caller.lookupClass().getClassLoader();
        return new ConstantCallSite(MethodHandle.of(factoryType,
                captured -> MethodHandleProxies.implement(loader, types, name, Combinators.insert(body, 0, captured))));
    }
}
