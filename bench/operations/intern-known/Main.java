/** Interns one of a thousand strings that are interned already. SIZE is the number of times. */
public class Main {
    public static void main(String[] args) throws Exception {
        String[] words = new String[1024];
        for (int i = 0; i < words.length; i++) words[i] = ("word" + i).intern();
        Iterations.time(args, size -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                sum += words[i & 1023].intern().length();
            }
            return sum;
        });
    }
}
