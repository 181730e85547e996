import java.util.ArrayList;
import java.util.List;

/** Receives small messages, deletes three in four, then loads attachments that fit none of the holes. */
public class Fragments {
    public static void main(String[] args) throws InterruptedException {
        byte[][] messages = new byte[24_000][];
        for (int i = 0; i < messages.length; i++) {
            messages[i] = new byte[500];
            if (i % 800 == 0) Thread.sleep(30);
        }
        System.out.println("Received 12 MB of messages");

        for (int i = 0; i < messages.length; i++) {
            if (i % 4 != 0) messages[i] = null;
            if (i % 4000 == 3999) {
                System.gc();
                Thread.sleep(200);
            }
        }
        System.out.println("Deleted three in four");

        List<byte[]> attachments = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            attachments.add(new byte[8000]);
            if (i % 30 == 0) Thread.sleep(30);
        }
        System.out.println("Loaded 8 MB of attachments beside " + messages.length / 4 + " messages");
    }
}
