package dexheap.android;

import dexheap.vm.Vm;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.Locale;
import org.xmlpull.v1.XmlSerializer;

/** Writes what Android's serializer does, for documents without namespaces. */
public final class PullSerializer implements XmlSerializer {
    private static final String INDENT_FEATURE = "http://xmlpull.org/v1/doc/features.html#indent-output";

    private final ArrayDeque<String> open = new ArrayDeque<>();
    private Writer writer;
    private String encoding;
    private boolean isInsideTag;
    /** Elements at this depth or deeper are not indented, since they have text. */
    private int plainDepth;

    @Override
    public void setFeature(String name, boolean state) {
        if (!name.equals(INDENT_FEATURE)) throw new RuntimeException("Unsupported Feature");
        plainDepth = state ? Integer.MAX_VALUE : 0;
    }

    @Override
    public void setOutput(OutputStream output, String encoding) throws IOException {
        setOutput(encoding == null ? new OutputStreamWriter(output) : new OutputStreamWriter(output, encoding));
        this.encoding = encoding;
    }

    @Override
    public void setOutput(Writer output) {
        writer = output;
        encoding = null;
        isInsideTag = false;
        open.clear();
    }

    @Override
    public void startDocument(String declared, Boolean standalone) throws IOException {
        if (declared != null) encoding = declared;
        writer.write("<?xml version='1.0' " + (encoding == null ? "" : "encoding='" + encoding + "' "));
        writer.write((standalone == null ? "" : "standalone='" + (standalone ? "yes" : "no") + "' ") + "?>");
    }

    @Override
    public void endDocument() throws IOException {
        while (!open.isEmpty()) endTag(null, open.peek());
        flush();
    }

    @Override
    public XmlSerializer startTag(String namespace, String name) throws IOException {
        refuse(namespace);
        finishTag();
        indent(open.size());
        writer.write("<" + name);
        open.push(name);
        isInsideTag = true;
        return this;
    }

    @Override
    public XmlSerializer attribute(String namespace, String name, String value) throws IOException {
        refuse(namespace);
        if (!isInsideTag) throw new IllegalStateException("illegal position for attribute");
        char quote = value.contains("\"") ? '\'' : '"';
        writer.write(" " + name + "=" + quote + escaped(value, quote) + quote);
        return this;
    }

    @Override
    public XmlSerializer endTag(String namespace, String name) throws IOException {
        if (!name.equals(open.peek())) throw new IllegalArgumentException("</{" + namespace + "}" + name + "> does not match start");
        if (!isInsideTag && open.size() < plainDepth) indent(open.size() - 1);
        writer.write(isInsideTag ? " />" : "</" + name + ">");
        if (plainDepth == open.size()) plainDepth = Integer.MAX_VALUE;
        open.pop();
        isInsideTag = false;
        return this;
    }

    @Override
    public XmlSerializer text(String text) throws IOException {
        finishTag();
        plainDepth = Math.min(plainDepth, open.size());
        writer.write(escaped(text, '\0'));
        return this;
    }

    @Override
    public void flush() throws IOException {
        finishTag();
        writer.flush();
    }

    private void finishTag() throws IOException {
        if (isInsideTag) writer.write('>');
        isInsideTag = false;
    }

    private void indent(int depth) throws IOException {
        if (depth < plainDepth) writer.write("\r\n" + "  ".repeat(depth));
    }

    private static void refuse(String namespace) {
        if (namespace != null && !namespace.isEmpty()) Vm.unsupported("namespaces in an XmlSerializer");
    }

    /** {@code quote} is NUL outside an attribute. */
    private String escaped(String text, char quote) {
        boolean isUnicode = encoding != null && encoding.toLowerCase(Locale.ROOT).startsWith("utf");
        StringBuilder result = new StringBuilder();
        text.codePoints().forEach(point -> {
            boolean isSpace = point == '\t' || point == '\n' || point == '\r';
            if (point < ' ' && !isSpace || point >= 0xd800 && point < 0xe000 || point == 0xfffe || point == 0xffff) {
                throw new IllegalArgumentException("Illegal character (U+" + Integer.toHexString(point) + ")");
            }
            int special = "&<>".indexOf(point);
            if (special >= 0) result.append(new String[] {"&amp;", "&lt;", "&gt;"}[special]);
            else if (point == quote) result.append(quote == '"' ? "&quot;" : "&apos;");
            else if (isSpace ? quote != 0 : point > 0xffff || point > '~' && !isUnicode) result.append("&#" + point + ";");
            else result.append((char) point);
        });
        return result.toString();
    }
}
