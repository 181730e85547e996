import java.io.ByteArrayInputStream;
import java.io.InputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.SAXParserFactory;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

public class Markup {
    static InputStream bytes(String text) {
        return new ByteArrayInputStream(text.getBytes());
    }

    public static void main(String[] arguments) throws Exception {
        Document document = DocumentBuilderFactory.newInstance().newDocumentBuilder()
                .parse(bytes("<shelf><book id='1'>A &amp; B</book><book id='2'>C</book></shelf>"));
        System.out.println(XPathFactory.newInstance().newXPath().evaluate("//book[@id=1]", document));
        document.getDocumentElement().appendChild(document.createElement("gap"));
        TransformerFactory.newInstance().newTransformer().transform(new DOMSource(document), new StreamResult(System.out));
        try {
            SAXParserFactory.newInstance().newSAXParser().parse(bytes("<a>\n<b></a>"), new DefaultHandler());
        } catch (SAXParseException malformed) {
            System.out.println("\n" + malformed.getLineNumber() + ": " + malformed.getMessage());
        }
    }
}
