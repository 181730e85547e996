import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Random;

/** ASCII, Latin-1 and UTF-16 strings are stored differently, yet every way to make one gives the same answers. */
public class StringForms {
    static final String[] ALPHABETS = {"ab", "ab\0", "ab\u00e9\u00ff", "a\u00e9\u0100\ud83d\ude00"};

    static long digest;

    static String sample(Random random) {
        String alphabet = ALPHABETS[random.nextInt(ALPHABETS.length)];
        char[] chars = new char[random.nextInt(random.nextBoolean() ? 4 : 30)];
        for (int i = 0; i < chars.length; i++) chars[i] = alphabet.charAt(random.nextInt(alphabet.length()));
        return new String(chars);
    }

    static void add(Object... values) {
        for (Object value : values) {
            if (value instanceof String text && !text.equals(new String(text.toCharArray()))) {
                throw new AssertionError("not in its compact form: " + text.chars().boxed().toList());
            }
            digest = digest * 31 + value.hashCode();
        }
    }

    public static void main(String[] args) {
        Random random = new Random(7);
        for (int round = 1; round <= 1500; round++) {
            String a = sample(random);
            String b = sample(random);
            int cut = random.nextInt(a.length() + 1);
            add(a + b, a.concat(b), a.substring(cut), a.substring(0, cut), a.repeat(2), String.join(b, a, a));
            add(a.compareTo(b), a.compareToIgnoreCase(b), a.indexOf(b), a.indexOf(b, cut), a.lastIndexOf(b));
            add(a.indexOf('\u00e9', cut), a.startsWith(b, cut), a.equals(b), a.contentEquals(new StringBuilder(b)));
            add(a.replace('\u0100', 'a'), a.replace("a", b), a.toUpperCase(), a.strip(), a.intern() == new String(a).intern());
            add(new StringBuilder(a).append(b).append(round).insert(cut, b).reverse().deleteCharAt(0).toString());
            add(new StringBuffer(a).append(b, 0, b.length() / 2).substring(cut), a.codePoints().sum());
            for (String name : new String[] {"UTF-8", "ISO-8859-1", "US-ASCII", "UTF-16LE"}) {
                byte[] bytes = a.getBytes(Charset.forName(name));
                add(Arrays.hashCode(bytes), new String(bytes, Charset.forName(name)));
                add(new String(bytes, 0, bytes.length / 2, Charset.forName("UTF-8")));
            }
            if (round % 300 == 0) System.out.println(Long.toHexString(digest));
        }
    }
}
