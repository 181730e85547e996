/** Interns a string that is then dropped. SIZE is the number of times. */
public class Main {
    public static void main(String[] args) throws Exception {
        Iterations.time(args, size -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                sum += ("word" + i).intern().length();
            }
            return sum;
        });
    }
}
