import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Scrolls through a feed. Most objects die at once, those on screen live a little, and bookmarks stay. */
public class Feed {
    static class Post {
        final String title;
        final int[] thumbnail = new int[56];

        Post(int number) {
            title = "Post " + number;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        ArrayDeque<Post> onScreen = new ArrayDeque<>();
        List<Post> bookmarks = new ArrayList<>(10_000);
        for (int number = 1; number <= 120_000; number++) {
            Post post = new Post(number);
            onScreen.addLast(post);
            if (onScreen.size() > 800) onScreen.removeFirst();
            if (number % 12 == 0) bookmarks.add(post);
            if (number % 24_000 == 0) System.out.println(post.title + ", " + bookmarks.size() + " bookmarks");
            if (number % 3000 == 0) Thread.sleep(10);
        }
    }

    /** How a post's age is shown. */
    static String age(int minutes) {
        return minutes < 60 ? minutes + " min ago" : minutes / 60 + " h ago";
    }
}
