package dexheap.build;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Merges this class into a library class at build time. Members without {@link Alias}, {@link Replace} or
 * {@link Delete} are added, as are interfaces. Every mention of this class becomes a mention of the target.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Patch {
    /** The target. */
    Class<?> value() default void.class;

    /** The target's binary name, for a class that the patch cannot see. */
    String name() default "";

    Clinit clinit() default Clinit.KEEP;

    /** What becomes of the target's static initialiser. */
    enum Clinit {
        /** It stays, and the patch's own is discarded. */
        KEEP,
        /** The patch's takes its place; if the patch has none, it is removed. */
        REPLACE,
        /** The patch's runs after it. */
        APPEND,
    }
}
