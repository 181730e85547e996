import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.cache.*;
import com.google.common.collect.*;
import java.util.Random;

/** Guava's loading cache, multimaps and text utilities. SIZE is the number of requests. */
public class Main {
    static final Splitter PATH = Splitter.on('/').omitEmptyStrings();

    public static void main(String[] args) {
        Iterations.time(args, size -> {
            LoadingCache<Integer, ImmutableList<String>> paths = CacheBuilder.newBuilder().maximumSize(4000)
                .build(CacheLoader.from(id -> ImmutableList.copyOf(PATH.split("/shop/" + id % 37 + "//item/" + id))));
            Multiset<String> hits = HashMultiset.create();
            SetMultimap<String, Integer> visitors = LinkedHashMultimap.create();
            Random random = new Random(1);
            long length = 0;
            for (int i = 0; i < size; i++) {
                ImmutableList<String> path = paths.getUnchecked(random.nextInt(1 + random.nextInt(9000)));
                hits.add(path.get(1));
                visitors.put(path.get(1), i % 512);
                if (i % 8 == 0) length += Joiner.on('.').join(path.reverse()).length();
            }
            return length + 31L * visitors.size() + hits.count("7");
        });
    }
}
