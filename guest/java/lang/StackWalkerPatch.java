package java.lang;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.Backtrace;
import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Walks a captured {@link Backtrace}. */
@Patch(StackWalker.class)
final class StackWalkerPatch {
    @Alias boolean retainClassRef;

    @Alias
    native boolean hasOption(Option option);

    @Replace
    public <T> T walk(Function<? super Stream<StackFrame>, ? extends T> function) {
        Objects.requireNonNull(function);
        try (Stream<StackFrame> frames = callers()) {
            return function.apply(frames);
        }
    }

    @Replace
    public void forEach(Consumer<? super StackFrame> action) {
        Objects.requireNonNull(action);
        callers().forEach(action);
    }

    @Replace
    public Class<?> getCallerClass() {
        CapturedFrame.requireClasses(retainClassRef);
        return CapturedFrame.stream(Backtrace.ofCurrentThread(), 2, false, true)
                .findFirst()
                .orElseThrow(() -> new IllegalCallerException("no caller frame"))
                .getDeclaringClass();
    }

    private Stream<StackFrame> callers() {
        boolean withReflection = hasOption(Option.SHOW_REFLECT_FRAMES) || hasOption(Option.SHOW_HIDDEN_FRAMES);
        return CapturedFrame.stream(Backtrace.ofCurrentThread(), 2, withReflection, retainClassRef);
    }
}

final class CapturedFrame implements StackFrame {
    private final Backtrace trace;
    private final int depth;
    private final boolean retainsClasses;
    private final StackTraceElement element;

    private CapturedFrame(Backtrace trace, int depth, boolean retainsClasses) {
        this.trace = trace;
        this.depth = depth;
        this.retainsClasses = retainsClasses;
        this.element = trace.elementAt(depth);
    }

    static Stream<StackFrame> stream(Backtrace trace, int skipped, boolean withReflection, boolean retainsClasses) {
        return IntStream.range(skipped, trace.size())
                .filter(depth -> withReflection || !isReflection(trace.classAt(depth)))
                .mapToObj(depth -> new CapturedFrame(trace, depth, retainsClasses));
    }

    private static boolean isReflection(Class<?> type) {
        return type == Method.class || type == Constructor.class;
    }

    static void requireClasses(boolean retainsClasses) {
        if (!retainsClasses) throw new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE");
    }

    @Override
    public Class<?> getDeclaringClass() {
        requireClasses(retainsClasses);
        return trace.classAt(depth);
    }

    @Override
    public MethodType getMethodType() {
        return MethodType.fromMethodDescriptorString(getDescriptor(), getDeclaringClass().getClassLoader());
    }

    @Override
    public String getDescriptor() {
        return trace.descriptorAt(depth);
    }

    @Override
    public int getByteCodeIndex() {
        return trace.pcAt(depth);
    }

    @Override
    public String getClassName() {
        return element.getClassName();
    }

    @Override
    public String getMethodName() {
        return element.getMethodName();
    }

    @Override
    public String getFileName() {
        return element.getFileName();
    }

    @Override
    public int getLineNumber() {
        return element.getLineNumber();
    }

    @Override
    public boolean isNativeMethod() {
        return element.isNativeMethod();
    }

    @Override
    public StackTraceElement toStackTraceElement() {
        return element;
    }

    @Override
    public String toString() {
        return element.toString();
    }
}
