package dexheap.android;

import dexheap.vm.Vm;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.Objects;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.xmlpull.v1.XmlPullParser;
import org.xmlpull.v1.XmlPullParserException;

/** The pull API over the JDK's streaming parser, whose messages it therefore has. */
public final class PullParser implements XmlPullParser {
    private interface Source {
        XMLStreamReader open(XMLInputFactory factory) throws XMLStreamException;
    }

    private boolean processesNamespaces;
    private Source source;
    private XMLStreamReader reader;
    private int event;
    private int depth;
    /** While this is set, the reader is already at the tag that follows it. */
    private String text;

    public PullParser(boolean processesNamespaces) {
        this.processesNamespaces = processesNamespaces;
    }

    @Override
    public void setFeature(String name, boolean state) {
        if (name.equals(FEATURE_PROCESS_NAMESPACES)) processesNamespaces = state;
        else if (state && !name.equals(FEATURE_PROCESS_DOCDECL)) Vm.unsupported("the XML feature " + name);
    }

    @Override
    public boolean getFeature(String name) {
        return name.equals(FEATURE_PROCESS_NAMESPACES) && processesNamespaces;
    }

    @Override
    public void setInput(Reader input) {
        restart(factory -> factory.createXMLStreamReader(input));
    }

    @Override
    public void setInput(InputStream input, String encoding) {
        restart(factory ->
                encoding == null ? factory.createXMLStreamReader(input) : factory.createXMLStreamReader(input, encoding));
    }

    private void restart(Source newSource) {
        source = newSource;
        reader = null;
        text = null;
        event = START_DOCUMENT;
        depth = 0;
    }

    @Override
    public int next() throws XmlPullParserException, IOException {
        if (source == null) throw new XmlPullParserException("setInput() must be called first.");
        if (event == END_DOCUMENT) return event;
        if (event == END_TAG) depth--;
        try {
            text = text == null ? skipToTag() : null;
        } catch (XMLStreamException failure) {
            if (failure.getNestedException() instanceof IOException cause) throw cause;
            throw new XmlPullParserException(failure.getMessage(), null, failure);
        }
        event = text != null ? TEXT : reader.isStartElement() ? START_TAG : reader.isEndElement() ? END_TAG : END_DOCUMENT;
        if (event == START_TAG) depth++;
        return event;
    }

    /** Returns the text on the way, joined across comments; null if there was none. */
    private String skipToTag() throws XMLStreamException {
        if (reader == null) {
            XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
            factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, processesNamespaces);
            factory.setXMLResolver((publicId, systemId, base, namespace) -> InputStream.nullInputStream());
            reader = source.open(factory);
        }
        StringBuilder found = new StringBuilder();
        while (reader.next() != XMLStreamConstants.END_DOCUMENT && !reader.isStartElement() && !reader.isEndElement()) {
            int type = reader.getEventType();
            boolean isText = reader.isCharacters() || type == XMLStreamConstants.CDATA || type == XMLStreamConstants.SPACE;
            if (isText && depth > 0) found.append(reader.getText());
        }
        return found.isEmpty() ? null : found.toString();
    }

    @Override
    public int nextTag() throws XmlPullParserException, IOException {
        if (next() == TEXT && isWhitespace()) next();
        if (!isAtTag()) throw new XmlPullParserException("unexpected type", this, null);
        return event;
    }

    @Override
    public String nextText() throws XmlPullParserException, IOException {
        require(START_TAG, null, null);
        String content = next() == TEXT ? text : "";
        if (event == TEXT) next();
        require(END_TAG, null, null);
        return content;
    }

    @Override
    public void require(int type, String namespace, String name) throws XmlPullParserException {
        if (type == event && matches(namespace, getNamespace()) && matches(name, getName())) return;
        throw new XmlPullParserException("expected: " + TYPES[type] + " {" + namespace + "}" + name, this, null);
    }

    private static boolean matches(String wanted, String actual) {
        return wanted == null || wanted.equals(actual);
    }

    private boolean isAtTag() {
        return event == START_TAG || event == END_TAG;
    }

    private String nameOf(String prefix, String localName) {
        return processesNamespaces || prefix == null || prefix.isEmpty() ? localName : prefix + ":" + localName;
    }

    @Override
    public int getEventType() {
        return event;
    }

    @Override
    public int getDepth() {
        return depth;
    }

    @Override
    public String getPositionDescription() {
        return TYPES[event] + (isAtTag() ? " <" + getName() + ">" : " ") + "@" + getLineNumber() + ":" + getColumnNumber();
    }

    @Override
    public int getLineNumber() {
        return reader == null ? 1 : reader.getLocation().getLineNumber();
    }

    @Override
    public int getColumnNumber() {
        return reader == null ? 1 : reader.getLocation().getColumnNumber();
    }

    @Override
    public boolean isWhitespace() throws XmlPullParserException {
        if (event != TEXT) throw new XmlPullParserException("Wrong event type", this, null);
        return text.trim().isEmpty();
    }

    @Override
    public String getText() {
        return text;
    }

    @Override
    public String getNamespace() {
        return isAtTag() ? Objects.requireNonNullElse(reader.getNamespaceURI(), NO_NAMESPACE) : null;
    }

    @Override
    public String getNamespace(String prefix) {
        return reader == null ? null : reader.getNamespaceURI(prefix == null ? "" : prefix);
    }

    @Override
    public String getName() {
        return isAtTag() ? nameOf(reader.getPrefix(), reader.getLocalName()) : null;
    }

    @Override
    public String getPrefix() {
        return isAtTag() && processesNamespaces && !reader.getPrefix().isEmpty() ? reader.getPrefix() : null;
    }

    @Override
    public int getAttributeCount() {
        return event == START_TAG ? reader.getAttributeCount() : -1;
    }

    @Override
    public String getAttributeNamespace(int index) {
        return Objects.requireNonNullElse(reader.getAttributeNamespace(checked(index)), NO_NAMESPACE);
    }

    @Override
    public String getAttributeName(int index) {
        return nameOf(reader.getAttributePrefix(checked(index)), reader.getAttributeLocalName(index));
    }

    @Override
    public String getAttributeValue(int index) {
        return reader.getAttributeValue(checked(index));
    }

    private int checked(int index) {
        return Objects.checkIndex(index, getAttributeCount());
    }

    @Override
    public String getAttributeValue(String namespace, String name) {
        for (int i = 0; i < getAttributeCount(); i++) {
            if (getAttributeName(i).equals(name) && matches(namespace, getAttributeNamespace(i))) return getAttributeValue(i);
        }
        return null;
    }
}
