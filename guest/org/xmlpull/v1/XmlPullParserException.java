package org.xmlpull.v1;

public class XmlPullParserException extends Exception {
    protected Throwable detail;
    protected int row = -1;
    protected int column = -1;

    public XmlPullParserException(String message) {
        super(message);
    }

    public XmlPullParserException(String message, XmlPullParser parser, Throwable cause) {
        super(parser == null ? message : message + " (position:" + parser.getPositionDescription() + ") ");
        detail = cause;
        if (parser == null) return;
        row = parser.getLineNumber();
        column = parser.getColumnNumber();
    }

    public Throwable getDetail() {
        return detail;
    }

    public int getLineNumber() {
        return row;
    }

    public int getColumnNumber() {
        return column;
    }
}
