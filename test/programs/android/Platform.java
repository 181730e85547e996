import android.net.Uri;
import android.os.Bundle;
import android.os.Handler;
import android.os.HandlerThread;
import android.os.Looper;
import android.os.Parcel;
import android.util.JsonReader;
import android.util.Xml;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import org.xmlpull.v1.XmlPullParser;
import org.xmlpull.v1.XmlSerializer;

public class Platform {
    static void show(Object... values) {
        System.out.println(Arrays.toString(values));
    }

    static void loopers() throws Exception {
        HandlerThread thread = new HandlerThread("worker");
        thread.start();
        StringBuilder order = new StringBuilder();
        Handler handler = new Handler(thread.getLooper(), message -> order.append(message.what) != null);
        handler.post(() -> {
            handler.postDelayed(thread::quit, 60_000);
            handler.sendEmptyMessage(2);
            handler.sendEmptyMessage(9);
            handler.sendEmptyMessageDelayed(3, 5);
            handler.postDelayed(thread::quitSafely, 6);
            handler.sendMessageAtFrontOfQueue(handler.obtainMessage(1));
            handler.removeMessages(9);
        });
        thread.join();
        CompletableFuture<Boolean> isMain = new CompletableFuture<>();
        new Handler(Looper.getMainLooper()).post(() -> isMain.complete(Looper.getMainLooper().isCurrentThread()));
        show(order, handler.hasMessages(0), isMain.get(), Looper.myLooper());
    }

    static void parcels() {
        Parcel parcel = Parcel.obtain();
        parcel.writeString("ab");
        parcel.writeByteArray(new byte[] {7});
        show(HexFormat.of().formatHex(parcel.marshall()));
        Bundle bundle = new Bundle();
        bundle.putLong("n", 5);
        bundle.putParcelable("uri", Uri.parse("a:b"));
        parcel.writeBundle(bundle);
        parcel.setDataPosition(0);
        show(parcel.readString(), parcel.createByteArray().length);
        Bundle copy = parcel.readBundle();
        show(copy.getLong("n"), copy.getInt("n", -1), copy.get("uri"), parcel.readInt(), parcel.dataAvail());
    }

    static void uris() {
        Uri uri = Uri.parse("https://me@example.com:8080/a%20b//c?x=1+2&y=%E2%82%AC&x=3#end");
        show(uri.getScheme(), uri.getUserInfo(), uri.getHost(), uri.getPort(), uri.getPathSegments(), uri.getFragment());
        show(uri.getQueryParameter("x"), uri.getQueryParameters("x"), uri.getQueryParameter("y").equals("\u20ac"));
        show(uri.buildUpon().clearQuery().appendPath("d/e").appendQueryParameter("k", "a&b c").fragment(null));
        show(Uri.parse("mailto:a@b").getPath(), Uri.parse("mailto:a@b").getSchemeSpecificPart(), Uri.parse("a/b").getHost());
    }

    static void xml() throws Exception {
        StringWriter text = new StringWriter();
        XmlSerializer writer = Xml.newSerializer();
        writer.setOutput(text);
        writer.startDocument("UTF-8", true);
        writer.startTag(null, "a").attribute(null, "k", "1<2").text("x&y").startTag(null, "b");
        writer.endDocument();
        show(text);
        XmlPullParser parser = Xml.newPullParser();
        parser.setInput(new StringReader(text.toString().replace("x&", "x<!-- c --><![CDATA[<]]>&")));
        while (parser.next() != XmlPullParser.END_DOCUMENT) {
            show(parser.getEventType(), parser.getDepth(), parser.getName(), parser.getText(), parser.getAttributeValue(null, "k"));
        }
    }

    static void json() throws Exception {
        JsonReader reader = new JsonReader(new StringReader("{\"skip\": [{}, 1], \"v\": [2.0, \"a\\u0041\", true, null]}"));
        reader.beginObject();
        reader.nextName();
        reader.skipValue();
        show(reader.nextName(), reader.peek());
        reader.beginArray();
        show(reader.nextInt(), reader.nextString(), reader.nextBoolean(), reader.peek());
        reader.nextNull();
        reader.endArray();
        reader.endObject();
        show(reader.peek());
    }

    public static void main(String[] arguments) throws Exception {
        loopers();
        parcels();
        uris();
        xml();
        json();
        show(Arrays.stream(Thread.currentThread().getStackTrace()).map(StackTraceElement::getMethodName).toArray());
    }
}
