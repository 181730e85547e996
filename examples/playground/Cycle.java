import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Reads documents and drops them. A document holds its pages, and each page points back at it. */
public class Cycle {
    static class Document {
        final List<Page> pages = new ArrayList<>();
    }

    static class Page {
        final char[] text = new char[1000];
        final Object document;

        Page(Object document) {
            this.document = document;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        boolean isWeak = List.of(args).contains("weak");
        for (int read = 1; read <= 1200; read++) {
            Document document = new Document();
            Object back = isWeak ? new WeakReference<>(document) : document;
            for (int i = 0; i < 10; i++) document.pages.add(new Page(back));
            if (read % 300 == 0) System.out.println(read + " documents read and dropped");
            if (read % 15 == 0) Thread.sleep(30);
        }
    }
}
