package java.lang;

import java.io.Serializable;
import java.util.Objects;

/** Has Android's four fields, and so its size. The fields' names are part of the serialized form. */
public final class StackTraceElement implements Serializable {
    private static final long serialVersionUID = 6992337162326171013L;
    private static final int NATIVE_LINE = -2;

    private final String declaringClass;
    private final String methodName;
    private final String fileName;
    private final int lineNumber;

    public StackTraceElement(String className, String methodName, String fileName, int lineNumber) {
        this.declaringClass = Objects.requireNonNull(className, "Declaring class is null");
        this.methodName = Objects.requireNonNull(methodName, "Method name is null");
        this.fileName = fileName;
        this.lineNumber = lineNumber;
    }

    public String getClassName() {
        return declaringClass;
    }

    public String getMethodName() {
        return methodName;
    }

    public String getFileName() {
        return fileName;
    }

    public int getLineNumber() {
        return lineNumber;
    }

    public boolean isNativeMethod() {
        return lineNumber == NATIVE_LINE;
    }

    @Override
    public String toString() {
        return declaringClass + '.' + methodName + '(' + place() + ')';
    }

    private String place() {
        if (isNativeMethod()) return "Native Method";
        String file = fileName == null ? "Unknown Source" : fileName;
        return lineNumber < 0 ? file : file + ':' + lineNumber;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof StackTraceElement that
                && lineNumber == that.lineNumber
                && methodName.equals(that.methodName)
                && declaringClass.equals(that.declaringClass)
                && Objects.equals(fileName, that.fileName);
    }

    @Override
    public int hashCode() {
        return Objects.hash(declaringClass, methodName, fileName, lineNumber);
    }
}
