package android.util;

import dexheap.android.PullParser;
import dexheap.android.PullSerializer;
import org.xmlpull.v1.XmlPullParser;
import org.xmlpull.v1.XmlSerializer;

public class Xml {
    private Xml() {}

    public static XmlPullParser newPullParser() {
        return new PullParser(true);
    }

    public static XmlSerializer newSerializer() {
        return new PullSerializer();
    }
}
