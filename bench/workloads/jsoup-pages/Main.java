import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** Parses, queries and prints HTML with jsoup. SIZE is the number of pages. */
public class Main {
    static String page(int seed) {
        StringBuilder html = new StringBuilder("<!doctype html><title>Page " + seed + "</title><table id=items>");
        for (int row = 0; row < 200; row++) {
            html.append("<tr class='r").append((row + seed) % 5).append("'><td><a href=\"/item?id=").append(row * seed);
            html.append("&amp;x=1\">Item &eacute; ").append(row).append("</a><td><b>bold <i>nested</b> text</i>");
        }
        return html.append("</table><p>Unclosed <ul><li>one<li>two").toString();
    }

    public static void main(String[] args) {
        Iterations.time(args, size -> {
            long hash = 0;
            for (int i = 0; i < size; i++) {
                Document document = Jsoup.parse(page(i));
                for (Element link : document.select("tr.r2 > td a[href*=id]")) hash = hash * 31 + link.text().hashCode();
                hash += document.outerHtml().length();
            }
            return hash;
        });
    }
}
