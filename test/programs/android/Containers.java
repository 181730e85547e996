// android.util's containers against java.util's, under the same seeded operations; then the small utilities.
import android.os.Build;
import android.text.TextUtils;
import android.util.*;
import android.util.Base64;
import java.util.*;

public class Containers {
    static void agree(Object actual, Object expected) {
        if (!Objects.equals(actual, expected)) throw new AssertionError(actual + " is not " + expected);
    }

    static void compareWithTreeMap() {
        Random random = new Random(5);
        TreeMap<Integer, Integer> model = new TreeMap<>();
        SparseArray<Integer> objects = new SparseArray<>();
        LongSparseArray<Integer> longKeyed = new LongSparseArray<>();
        SparseIntArray ints = new SparseIntArray();
        ArrayMap<Integer, Integer> map = new ArrayMap<>();
        ArraySet<Integer> set = new ArraySet<>();
        for (int step = 0; step < 3000; step++) {
            int key = random.nextInt(80) - 40;
            if (random.nextInt(1000) < step % 1000) {
                objects.remove(key);
                longKeyed.remove(key);
                ints.delete(key);
                agree(set.remove(key), model.containsKey(key));
                agree(map.remove(key), model.remove(key));
            } else {
                objects.put(key, step);
                longKeyed.put(key, step);
                ints.put(key, step);
                agree(set.add(key), !model.containsKey(key));
                agree(map.put(key, step), model.put(key, step));
            }
            agree(objects.get(-key), model.get(-key));
            if (step % 50 != 0) continue;
            for (Object table : List.of(objects.clone(), longKeyed, ints.clone(), map)) agree(table.toString(), model.toString());
            agree(new ArrayList<>(set), new ArrayList<>(model.keySet()));
        }
        System.out.println("containers agree");
    }

    public static void main(String[] args) {
        compareWithTreeMap();

        LruCache<String, String> cache = new LruCache<>(6) {
            @Override
            protected int sizeOf(String key, String value) {
                return value.length();
            }

            @Override
            protected void entryRemoved(boolean evicted, String key, String old, String replacement) {
                System.out.println((evicted ? "evicted " : "removed ") + key);
            }
        };
        cache.put("a", "123");
        cache.put("b", "123");
        cache.get("a");
        cache.put("c", "12");
        cache.get("b");
        System.out.println(cache.snapshot() + " " + cache.size() + " " + cache);

        byte[] bytes = {-5, -1, 1, 2};
        System.out.print(Base64.encodeToString(bytes, Base64.DEFAULT));
        System.out.println(Base64.encodeToString(bytes, Base64.URL_SAFE | Base64.NO_PADDING | Base64.NO_WRAP));
        System.out.println(Base64.encodeToString(new byte[58], Base64.CRLF).indexOf("\r\n"));
        System.out.println(Arrays.toString(Base64.decode(" +/8B\nAg", Base64.DEFAULT)));
        System.out.println(TextUtils.join("-", TextUtils.split("a,,b,", ",")) + " " + TextUtils.htmlEncode("<a href='&'>"));
        System.out.println(Pair.create(1, null) + " " + Build.VERSION.SDK_INT + " " + Build.VERSION.RELEASE);
        System.out.println(Log.isLoggable("tag", Log.DEBUG) + " " + Log.isLoggable("tag", Log.INFO));
    }
}
