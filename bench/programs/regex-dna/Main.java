import java.util.*;
import java.util.regex.*;

/** Searches and rewrites a DNA sequence with java.util.regex, then counts its k-mers. SIZE is its length in lines. */
public class Main {
    static final String[] MOTIFS = {"tata[at]a[at]|[at]t[at]tata", "g{3,}[act]{1,7}g{3,}", "(ca|tg){4,}", "atg(?:[acgt]{3}){2,12}?(?:taa|tag|tga)", "([acgt]{3})\\1\\1"};

    static String generate(int lines) {
        StringBuilder text = new StringBuilder();
        int seed = 42;
        for (int line = 0; line < lines; line++) {
            if (line % 20 == 0) text.append(">sample ").append(line).append(" length=1200\n");
            for (int i = 0; i < 60; i++) text.append("acgt".charAt((seed = seed * 1664525 + 1013904223) >>> 30));
            text.append('\n');
        }
        return text.toString();
    }

    static long run(int size) {
        String text = generate(size), sequence = text.replaceAll(">.*\n|\n", "");
        long sum = 0;
        for (Matcher header = Pattern.compile("^>(\\w+) (\\d+)", Pattern.MULTILINE).matcher(text); header.find(); ) {
            sum += Integer.parseInt(header.group(2)) + header.group(1).length();
        }
        for (String motif : MOTIFS) {
            for (Matcher matcher = Pattern.compile(motif).matcher(sequence); matcher.find(); ) sum = sum * 31 + matcher.end();
        }
        sum += sequence.replaceAll("(a+)(c+)g", "<$2$1>").hashCode();
        Map<String, Integer> counts = new HashMap<>();
        for (int i = 0; i + 6 <= sequence.length(); i++) counts.merge(sequence.substring(i, i + 6), 1, Integer::sum);
        return sum * 31 + counts.hashCode();
    }

    public static void main(String[] args) {
        Iterations.time(args, Main::run);
    }
}
