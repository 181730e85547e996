package org.xmlpull.v1;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;

public interface XmlSerializer {
    void setFeature(String name, boolean state);

    void setOutput(OutputStream output, String encoding) throws IOException;

    void setOutput(Writer output) throws IOException;

    void startDocument(String encoding, Boolean standalone) throws IOException;

    void endDocument() throws IOException;

    XmlSerializer startTag(String namespace, String name) throws IOException;

    XmlSerializer attribute(String namespace, String name, String value) throws IOException;

    XmlSerializer endTag(String namespace, String name) throws IOException;

    XmlSerializer text(String text) throws IOException;

    void flush() throws IOException;
}
