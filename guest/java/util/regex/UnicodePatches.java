package java.util.regex;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;

/** Android's character classes and case folding are always Unicode's. flags() still reports what was asked for. */
@Patch(Pattern.class)
final class PatternPatch {
    @Alias private transient int flags0;

    @Replace
    private boolean has(int flag) {
        return ((flags0 | Pattern.UNICODE_CHARACTER_CLASS | Pattern.UNICODE_CASE) & flag) != 0;
    }
}

@Patch(Pattern.BitClass.class)
final class BitClassPatch {
    @Alias boolean[] bits;

    /** Pattern sends only characters whose other cases are Latin-1 too. */
    @Replace
    BitClassPatch add(int character, int flags) {
        bits[character] = true;
        if ((flags & Pattern.CASE_INSENSITIVE) != 0) {
            bits[Character.toLowerCase(character)] = true;
            bits[Character.toUpperCase(character)] = true;
        }
        return this;
    }
}
