import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Edits a photo of one megapixel, and keeps each version for undo. Nothing leaks. */
public class Editor {
    static int[] brighten(int[] photo) {
        int[] result = new int[photo.length];
        for (int i = 0; i < photo.length; i++) result[i] = Math.min(255, photo[i] + 8);
        return result;
    }

    public static void main(String[] args) throws InterruptedException {
        int edits = args.length > 0 ? Integer.parseInt(args[0]) : 18;
        int[] photo = new int[1024 * 1024];
        Arrays.fill(photo, 40);
        List<int[]> history = new ArrayList<>();
        for (int edit = 1; edit <= edits; edit++) {
            history.add(photo);
            photo = brighten(photo);
            if (edit % 3 == 0) System.out.println(history.size() + " edits, brightness " + photo[0]);
            Thread.sleep(100);
        }
    }
}
