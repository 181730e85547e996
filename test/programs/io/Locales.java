// Formats, names, collation and zones beyond English.
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;

public class Locales {
    public static void main(String[] args) {
        ZonedDateTime time = ZonedDateTime.of(2024, 7, 14, 15, 4, 5, 0, ZoneId.of("Europe/Paris"));
        for (String tag : "en-US en-GB fr-FR de-DE ja-JP hi-IN ar-EG tr-TR pt-BR".split(" ")) {
            Locale locale = Locale.forLanguageTag(tag);
            System.out.println(String.format(locale, "%,.2f", 1234567.5)
                    + " | " + NumberFormat.getCurrencyInstance(locale).format(9.5)
                    + " | " + DateTimeFormatter.ofLocalizedDate(FormatStyle.FULL).withLocale(locale).format(time)
                    + " | " + new SimpleDateFormat("EEE d MMM yyyy", locale).format(new Date(0))
                    + " | " + Calendar.getInstance(locale).getFirstDayOfWeek());
        }
        System.out.println(Locale.JAPAN.getDisplayName(Locale.GERMAN) + ", " + Locale.FRANCE.getDisplayName());
        System.out.println(TimeZone.getTimeZone("America/New_York").getDisplayName(Locale.FRENCH));
        System.out.println(new Date(0) + " " + TimeZone.getDefault().getID());
        List<String> words = new ArrayList<>(List.of("zebra", "ärlig", "apa", "Öl"));
        words.sort(Collator.getInstance(new Locale("sv")));
        System.out.println(words);
        System.out.println(Normalizer.normalize("é", Normalizer.Form.NFD).length() + " " + Character.getName('é'));
        BreakIterator sentences = BreakIterator.getSentenceInstance();
        sentences.setText("One two. Three.");
        System.out.println(sentences.next() + " " + MessageFormat.format("{0,number,percent} {1,choice,1#one|2#two}", 0.5, 2));
    }
}
