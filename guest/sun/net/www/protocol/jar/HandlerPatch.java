package sun.net.www.protocol.jar;

import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.io.Resources;
import java.io.IOException;
import java.net.URL;
import java.net.URLConnection;

@Patch(Handler.class)
final class HandlerPatch {
    @Replace
    protected URLConnection openConnection(URL url) throws IOException {
        URLConnection onClassPath = Resources.connect(url);
        return onClassPath != null ? onClassPath : new JarURLConnection(url, (Handler) (Object) this);
    }
}
