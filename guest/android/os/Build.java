package android.os;

/** Says that the device is dexheap. Each value is that of a system property with Android's name, if it is set. */
public class Build {
    public static final String UNKNOWN = "unknown";

    public static final String BRAND = System.getProperty("ro.product.brand", "dexheap");
    public static final String MANUFACTURER = System.getProperty("ro.product.manufacturer", "dexheap");
    public static final String MODEL = System.getProperty("ro.product.model", "dexheap");
    public static final String DEVICE = System.getProperty("ro.product.device", "dexheap");
    public static final String PRODUCT = System.getProperty("ro.product.name", "dexheap");
    public static final String BOARD = System.getProperty("ro.product.board", UNKNOWN);
    public static final String HARDWARE = System.getProperty("ro.hardware", UNKNOWN);
    public static final String BOOTLOADER = System.getProperty("ro.bootloader", UNKNOWN);
    public static final String ID = System.getProperty("ro.build.id", UNKNOWN);
    public static final String DISPLAY = System.getProperty("ro.build.display.id", UNKNOWN);
    public static final String FINGERPRINT = System.getProperty("ro.build.fingerprint", UNKNOWN);
    public static final String HOST = System.getProperty("ro.build.host", UNKNOWN);
    public static final String USER = System.getProperty("ro.build.user", UNKNOWN);
    public static final String TAGS = System.getProperty("ro.build.tags", UNKNOWN);
    public static final String TYPE = System.getProperty("ro.build.type", "user");
    public static final String SERIAL = System.getProperty("ro.serialno", UNKNOWN);
    public static final String CPU_ABI = System.getProperty("ro.product.cpu.abi", "arm64-v8a");
    public static final String CPU_ABI2 = System.getProperty("ro.product.cpu.abi2", "");
    public static final String[] SUPPORTED_ABIS = {CPU_ABI};
    public static final String[] SUPPORTED_64_BIT_ABIS = {CPU_ABI};
    public static final String[] SUPPORTED_32_BIT_ABIS = {};

    public static class VERSION {
        public static final int SDK_INT = Integer.getInteger("ro.build.version.sdk", VERSION_CODES.UPSIDE_DOWN_CAKE);
        public static final int PREVIEW_SDK_INT = 0;
        public static final String SDK = Integer.toString(SDK_INT);
        public static final String RELEASE = System.getProperty("ro.build.version.release", releaseOf(SDK_INT));
        public static final String CODENAME = "REL";
        public static final String INCREMENTAL = System.getProperty("ro.build.version.incremental", UNKNOWN);

        private static String releaseOf(int level) {
            String[] releases = "4.4 4.4W 5.0 5.1 6.0 7.0 7.1 8.0 8.1 9 10 11 12 12 13 14 15 16".split(" ");
            int index = level - VERSION_CODES.KITKAT;
            return index >= 0 && index < releases.length ? releases[index] : UNKNOWN;
        }
    }

    public static class VERSION_CODES {
        public static final int CUR_DEVELOPMENT = 10000;
        public static final int BASE = 1;
        public static final int BASE_1_1 = 2;
        public static final int CUPCAKE = 3;
        public static final int DONUT = 4;
        public static final int ECLAIR = 5;
        public static final int ECLAIR_0_1 = 6;
        public static final int ECLAIR_MR1 = 7;
        public static final int FROYO = 8;
        public static final int GINGERBREAD = 9;
        public static final int GINGERBREAD_MR1 = 10;
        public static final int HONEYCOMB = 11;
        public static final int HONEYCOMB_MR1 = 12;
        public static final int HONEYCOMB_MR2 = 13;
        public static final int ICE_CREAM_SANDWICH = 14;
        public static final int ICE_CREAM_SANDWICH_MR1 = 15;
        public static final int JELLY_BEAN = 16;
        public static final int JELLY_BEAN_MR1 = 17;
        public static final int JELLY_BEAN_MR2 = 18;
        public static final int KITKAT = 19;
        public static final int KITKAT_WATCH = 20;
        public static final int LOLLIPOP = 21;
        public static final int LOLLIPOP_MR1 = 22;
        public static final int M = 23;
        public static final int N = 24;
        public static final int N_MR1 = 25;
        public static final int O = 26;
        public static final int O_MR1 = 27;
        public static final int P = 28;
        public static final int Q = 29;
        public static final int R = 30;
        public static final int S = 31;
        public static final int S_V2 = 32;
        public static final int TIRAMISU = 33;
        public static final int UPSIDE_DOWN_CAKE = 34;
        public static final int VANILLA_ICE_CREAM = 35;
        public static final int BAKLAVA = 36;
    }
}
