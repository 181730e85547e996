// What Android has and the library lacks ends the run: it is neither answered in English nor open to a catch.
// exit: 69
import java.util.Locale;

public class MissingNames {
    public static void main(String[] args) {
        System.out.println(Locale.ITALY.getDisplayCountry(Locale.GERMAN));
        try {
            System.out.println(Locale.ITALY.getDisplayCountry(new Locale("fi")));
        } catch (Throwable caught) {
            System.out.println(caught);
        }
    }
}
