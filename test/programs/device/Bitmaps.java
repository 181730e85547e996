// flags: --api 25 -Xmx64m
import android.graphics.Bitmap;
import android.graphics.BitmapFactory;
import android.os.Debug;
import java.io.ByteArrayInputStream;
import java.util.HexFormat;

public class Bitmaps {
    static final String[] HEADERS = {
        "ffd8ffe000040000ffc4000300ffc0001108" + "0bb9" + "0fa1",
        "89504e470d0a1a0a0000000d49484452" + "00000281000001e1" + "080600000000000000",
        "89504e470d0a1a0a0000000d49484452" + "00000281000001e1" + "080200000000000000" + "0000000049444154",
        "474946383961" + "4001c800",
        "424d00000000000000000000000028000000" + "640000009cffffff" + "01001800",
        "524946460000000057454250565038580a000000" + "10000000" + "7f0700370400",
        "5249464600000000574542505650382000000000" + "0000009d012a" + "8002e001",
        "68656c6c6f",
        "ffd8ffe0",
    };

    public static void main(String[] args) {
        for (String hex : HEADERS) {
            BitmapFactory.Options options = new BitmapFactory.Options();
            options.inSampleSize = 3;
            options.inPreferredConfig = Bitmap.Config.RGB_565;
            Bitmap bitmap = BitmapFactory.decodeStream(new ByteArrayInputStream(HexFormat.of().parseHex(hex)), null, options);
            String size = options.outMimeType + " " + options.outWidth + "x" + options.outHeight;
            System.out.println(bitmap == null ? size : size + " " + bitmap.getConfig() + " " + bitmap.getByteCount());
        }
        byte[] photo = HexFormat.of().parseHex(HEADERS[0]);
        Bitmap first = BitmapFactory.decodeByteArray(photo, 0, photo.length);
        try {
            BitmapFactory.decodeByteArray(photo, 0, photo.length);
        } catch (OutOfMemoryError full) {
            System.out.println(full.getMessage().substring(0, 45));
        }
        first.recycle();
        System.out.println(BitmapFactory.decodeByteArray(photo, 0, photo.length).getAllocationByteCount());
        System.out.println(Debug.getNativeHeapAllocatedSize());
    }
}
