package org.xmlpull.v1;

import dexheap.android.PullParser;
import dexheap.android.PullSerializer;

public class XmlPullParserFactory {
    private boolean isNamespaceAware;

    protected XmlPullParserFactory() {}

    public static XmlPullParserFactory newInstance() throws XmlPullParserException {
        return new XmlPullParserFactory();
    }

    public void setNamespaceAware(boolean isAware) {
        isNamespaceAware = isAware;
    }

    public boolean isNamespaceAware() {
        return isNamespaceAware;
    }

    public XmlPullParser newPullParser() throws XmlPullParserException {
        return new PullParser(isNamespaceAware);
    }

    public XmlSerializer newSerializer() throws XmlPullParserException {
        return new PullSerializer();
    }
}
