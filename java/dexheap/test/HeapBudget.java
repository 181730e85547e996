package dexheap.test;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Under {@code dexheap test}, fails a test, or each test of a class, whose heap peaks above this size. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface HeapBudget {
    /** A whole number with k, m or g, such as "48m". */
    String value();
}
