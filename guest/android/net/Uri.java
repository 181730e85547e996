package android.net;

import android.os.Parcel;
import android.os.Parcelable;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** Like Android's, it accepts any text, and finds the parts when they are asked for. */
public class Uri implements Parcelable, Comparable<Uri> {
    public static final Uri EMPTY = new Uri("");

    public static final Creator<Uri> CREATOR = new Creator<>() {
        @Override
        public Uri createFromParcel(Parcel source) {
            return source.readBoolean() ? parse(source.readString()) : null;
        }

        @Override
        public Uri[] newArray(int size) {
            return new Uri[size];
        }
    };

    private static final String UNRESERVED = "_-!.~'()*";

    private final String uriString;

    private Uri(String uriString) {
        this.uriString = Objects.requireNonNull(uriString, "uriString");
    }

    public static Uri parse(String uriString) {
        return new Uri(uriString);
    }

    public static Uri fromFile(File file) {
        return parse("file://" + encode(file.getAbsolutePath(), "/"));
    }

    public static Uri fromParts(String scheme, String ssp, String fragment) {
        return new Builder().scheme(Objects.requireNonNull(scheme)).opaquePart(ssp).fragment(fragment).build();
    }

    public static Uri withAppendedPath(Uri base, String encodedSegment) {
        return base.buildUpon().appendEncodedPath(encodedSegment).build();
    }

    /** The first of these characters from {@code start} on, or the end. */
    private static int find(String text, String characters, int start) {
        int at = start;
        while (at < text.length() && characters.indexOf(text.charAt(at)) < 0) at++;
        return at;
    }

    /** Just after the first colon, wherever that is; 0 if there is none. */
    private int afterScheme() {
        return uriString.indexOf(':') + 1;
    }

    private boolean hasAuthority() {
        return uriString.startsWith("//", afterScheme());
    }

    private int pathStart() {
        return hasAuthority() ? find(uriString, "/\\?#", afterScheme() + 2) : afterScheme();
    }

    public boolean isAbsolute() {
        return afterScheme() > 0;
    }

    public boolean isRelative() {
        return !isAbsolute();
    }

    public boolean isHierarchical() {
        return isRelative() || uriString.startsWith("/", afterScheme());
    }

    public boolean isOpaque() {
        return !isHierarchical();
    }

    public String getScheme() {
        return isAbsolute() ? uriString.substring(0, afterScheme() - 1) : null;
    }

    public String getEncodedSchemeSpecificPart() {
        return uriString.substring(afterScheme(), find(uriString, "#", afterScheme()));
    }

    public String getSchemeSpecificPart() {
        return decode(getEncodedSchemeSpecificPart());
    }

    public String getEncodedAuthority() {
        return hasAuthority() ? uriString.substring(afterScheme() + 2, pathStart()) : null;
    }

    public String getAuthority() {
        return decode(getEncodedAuthority());
    }

    public String getEncodedUserInfo() {
        String authority = getEncodedAuthority();
        return authority == null || !authority.contains("@") ? null : authority.substring(0, authority.lastIndexOf('@'));
    }

    public String getUserInfo() {
        return decode(getEncodedUserInfo());
    }

    /** The colon before a port, or the end. */
    private static int hostEnd(String authority) {
        int at = authority.length() - 1;
        while (at >= 0 && authority.charAt(at) >= '0' && authority.charAt(at) <= '9') at--;
        return at >= 0 && authority.charAt(at) == ':' ? at : authority.length();
    }

    public String getHost() {
        String authority = getEncodedAuthority();
        return authority == null ? null : decode(authority.substring(authority.lastIndexOf('@') + 1, hostEnd(authority)));
    }

    public int getPort() {
        String authority = getEncodedAuthority();
        if (authority == null || hostEnd(authority) == authority.length()) return -1;
        try {
            return Integer.parseInt(authority.substring(hostEnd(authority) + 1));
        } catch (NumberFormatException emptyOrTooLarge) {
            return -1;
        }
    }

    public String getEncodedPath() {
        return isOpaque() ? null : uriString.substring(pathStart(), find(uriString, "?#", pathStart()));
    }

    public String getPath() {
        return decode(getEncodedPath());
    }

    public List<String> getPathSegments() {
        List<String> segments = new ArrayList<>();
        for (String segment : isOpaque() ? new String[0] : getEncodedPath().split("/")) {
            if (!segment.isEmpty()) segments.add(decode(segment));
        }
        return Collections.unmodifiableList(segments);
    }

    public String getLastPathSegment() {
        List<String> segments = getPathSegments();
        return segments.isEmpty() ? null : segments.get(segments.size() - 1);
    }

    public String getEncodedQuery() {
        int mark = find(uriString, "?#", afterScheme());
        return uriString.startsWith("?", mark) ? uriString.substring(mark + 1, find(uriString, "#", mark)) : null;
    }

    public String getQuery() {
        return decode(getEncodedQuery());
    }

    public String getEncodedFragment() {
        int mark = uriString.indexOf('#', afterScheme());
        return mark < 0 ? null : uriString.substring(mark + 1);
    }

    public String getFragment() {
        return decode(getEncodedFragment());
    }

    /** Each is an encoded name and value. */
    private List<String[]> parameters() {
        if (isOpaque()) throw new UnsupportedOperationException("This isn't a hierarchical URI.");
        List<String[]> pairs = new ArrayList<>();
        for (String pair : getEncodedQuery() == null ? new String[0] : getEncodedQuery().split("&")) {
            pairs.add((pair.contains("=") ? pair : pair + "=").split("=", 2));
        }
        return pairs;
    }

    public Set<String> getQueryParameterNames() {
        Set<String> names = new LinkedHashSet<>();
        for (String[] pair : parameters()) names.add(decode(pair[0]));
        return Collections.unmodifiableSet(names);
    }

    public List<String> getQueryParameters(String key) {
        String name = encode(Objects.requireNonNull(key, "key"));
        return parameters().stream().filter(pair -> pair[0].equals(name)).map(pair -> decode(pair[1])).toList();
    }

    /** Only here does a plus stand for a space. */
    public String getQueryParameter(String key) {
        String name = encode(Objects.requireNonNull(key, "key"));
        for (String[] pair : parameters()) {
            if (pair[0].equals(name)) return decode(pair[1].replace('+', ' '));
        }
        return null;
    }

    public boolean getBooleanQueryParameter(String key, boolean fallback) {
        String value = getQueryParameter(key);
        return value == null ? fallback : !value.equalsIgnoreCase("false") && !value.equals("0");
    }

    public Uri normalizeScheme() {
        return isRelative() ? this : parse(getScheme().toLowerCase(Locale.ROOT) + uriString.substring(afterScheme() - 1));
    }

    public Builder buildUpon() {
        Builder builder = new Builder().scheme(getScheme()).encodedFragment(getEncodedFragment());
        if (isOpaque()) return builder.encodedOpaquePart(getEncodedSchemeSpecificPart());
        return builder.encodedAuthority(getEncodedAuthority()).encodedPath(getEncodedPath()).encodedQuery(getEncodedQuery());
    }

    public static String encode(String text) {
        return encode(text, null);
    }

    public static String encode(String text, String allow) {
        if (text == null) return null;
        String kept = UNRESERVED + (allow == null ? "" : allow);
        HexFormat escapes = HexFormat.of().withPrefix("%").withUpperCase();
        StringBuilder encoded = new StringBuilder();
        text.codePoints().forEach(point -> {
            if (point < 128 && Character.isLetterOrDigit(point) || kept.indexOf(point) >= 0) encoded.appendCodePoint(point);
            else escapes.formatHex(encoded, Character.toString(point).getBytes(StandardCharsets.UTF_8));
        });
        return encoded.toString();
    }

    /** A broken escape becomes U+FFFD. */
    public static String decode(String text) {
        if (text == null || text.indexOf('%') < 0) return text;
        StringBuilder decoded = new StringBuilder();
        ByteArrayOutputStream run = new ByteArrayOutputStream();
        for (int at = 0; at < text.length(); at++) {
            char unit = text.charAt(at);
            if (unit == '%' && isHex(text, ++at) && isHex(text, ++at)) {
                run.write(HexFormat.fromHexDigits(text, at - 1, at + 1));
                continue;
            }
            decoded.append(run.toString(StandardCharsets.UTF_8)).append(unit == '%' ? '\uFFFD' : unit);
            run.reset();
        }
        return decoded.append(run.toString(StandardCharsets.UTF_8)).toString();
    }

    private static boolean isHex(String text, int at) {
        return at < text.length() && HexFormat.isHexDigit(text.charAt(at));
    }

    @Override
    public int describeContents() {
        return 0;
    }

    @Override
    public void writeToParcel(Parcel parcel, int flags) {
        parcel.writeBoolean(true);
        parcel.writeString(uriString);
    }

    @Override
    public int compareTo(Uri other) {
        return uriString.compareTo(other.uriString);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Uri uri && uriString.equals(uri.uriString);
    }

    @Override
    public int hashCode() {
        return uriString.hashCode();
    }

    @Override
    public String toString() {
        return uriString;
    }

    /** Its parts are encoded. Setting a hierarchical one drops the opaque part. */
    public static final class Builder {
        private String scheme;
        private String opaquePart;
        private String authority;
        private String path;
        private String query;
        private String fragment;

        public Builder scheme(String scheme) {
            this.scheme = scheme;
            return this;
        }

        public Builder opaquePart(String part) {
            return encodedOpaquePart(encode(part));
        }

        public Builder encodedOpaquePart(String part) {
            opaquePart = part;
            return this;
        }

        public Builder authority(String authority) {
            return encodedAuthority(encode(authority));
        }

        public Builder encodedAuthority(String authority) {
            this.authority = authority;
            return encodedOpaquePart(null);
        }

        public Builder path(String path) {
            return encodedPath(encode(path, "/"));
        }

        public Builder encodedPath(String path) {
            this.path = path;
            return encodedOpaquePart(null);
        }

        public Builder appendPath(String segment) {
            return appendEncodedPath(encode(segment));
        }

        public Builder appendEncodedPath(String segment) {
            String parent = path == null ? "" : path;
            return encodedPath(parent + (parent.endsWith("/") ? "" : "/") + segment);
        }

        public Builder query(String query) {
            return encodedQuery(encode(query));
        }

        public Builder encodedQuery(String query) {
            this.query = query;
            return encodedOpaquePart(null);
        }

        public Builder clearQuery() {
            return encodedQuery(null);
        }

        public Builder appendQueryParameter(String key, String value) {
            return encodedQuery((isEmpty(query) ? "" : query + "&") + encode(key) + "=" + encode(value));
        }

        public Builder fragment(String fragment) {
            return encodedFragment(encode(fragment));
        }

        public Builder encodedFragment(String fragment) {
            this.fragment = fragment;
            return this;
        }

        private static boolean isEmpty(String part) {
            return part == null || part.isEmpty();
        }

        public Uri build() {
            if (opaquePart != null && scheme == null) {
                throw new UnsupportedOperationException("An opaque URI must have a scheme.");
            }
            StringBuilder text = new StringBuilder(scheme == null ? "" : scheme + ":");
            if (opaquePart != null) {
                text.append(opaquePart);
            } else {
                if (authority != null) text.append("//").append(authority);
                if (!isEmpty(path)) text.append(text.length() > 0 && !path.startsWith("/") ? "/" : "").append(path);
                if (!isEmpty(query)) text.append('?').append(query);
            }
            return parse(isEmpty(fragment) ? text.toString() : text + "#" + fragment);
        }

        @Override
        public String toString() {
            return build().toString();
        }
    }
}
