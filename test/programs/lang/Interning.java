// Equal strings intern to one object, while others die and the roots that held them are used again.
public class Interning {
    public static void main(String[] args) {
        String[] kept = new String[500];
        int same = 0, equal = 0;
        for (int round = 0; round < 4; round++) {
            for (int i = 0; i < 5000; i++) {
                // Both prefixes have the same hash code.
                String text = (round % 2 == 0 ? "Aa" : "BB") + i;
                if (text.intern().equals(text) && text.intern() == new String(text).intern()) equal++;
                if (round == 0 && i < kept.length) kept[i] = text.intern();
            }
            System.gc();
            for (int i = 0; i < kept.length; i++) if (("Aa" + i).intern() == kept[i]) same++;
        }
        System.out.println(same + " " + equal + " " + (kept[7] == "Aa7") + " " + (new String("Aa7").intern() == kept[7]));
    }
}
