package android.content.pm;

import android.os.Bundle;

public class PackageItemInfo {
    public String name;
    public String packageName;
    public CharSequence nonLocalizedLabel;
    public Bundle metaData;

    public CharSequence loadLabel(PackageManager manager) {
        return nonLocalizedLabel != null ? nonLocalizedLabel : name != null ? name : packageName;
    }
}
