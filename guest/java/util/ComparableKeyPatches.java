package java.util;

import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.Classes;
import java.util.concurrent.ConcurrentHashMap;

// A crowded bucket asks whether its keys can be ordered. The library's way to tell parses generic signatures into
// objects, which is slow, and would bring that parser and a Formatter into every release build.

@Patch(HashMap.class)
class HashMapKeysPatch {
    @Replace
    static Class<?> comparableClassFor(Object key) {
        return Classes.comparableClassOf(key);
    }
}

@Patch(ConcurrentHashMap.class)
class ConcurrentHashMapKeysPatch {
    @Replace
    static Class<?> comparableClassFor(Object key) {
        return Classes.comparableClassOf(key);
    }
}
