// org.json's lenient parser, conversions and messages. The expected output is that of Android 10's own org.json.
import java.util.*;
import java.util.concurrent.Callable;
import org.json.*;

public class Json {
    static void show(Callable<?> action) {
        try {
            Object value = action.call();
            System.out.println(value instanceof Number ? value + " " + value.getClass().getSimpleName() : value);
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        for (String text : new String[] {
            "{a:1;'b'=>[,1,,2,], /* c */ \"d\"=TRUE # e\n}", "[,]", "[]", "0x1F", "010", "08", "3000000000", "1e3", "-0", "1.0", "nul",
            "\"\\u00e9\\n\\/\\q\"", "\uFEFF[1]", "", "{", "{a", "{a 1}", "{a:1 b", "{a:1,}", "{1:2}", "[1", "[1 2]", "[1,", "\"a", "\"\\u12",
            "/* x", "[NaN]", "{a:NaN}", "{a:1,a:2}",
        }) {
            show(() -> new JSONTokener(text).nextValue());
        }
        JSONObject object = new JSONObject("{n:'12.7',t:'True',z:null,o:{},a:[1,[2,{}]],s:'</\\t\\u0001'}");
        show(() -> object.getInt("n") + " " + object.getBoolean("t") + " " + object.optString("z") + " " + object.optDouble("t"));
        show(() -> object.getLong("o"));
        show(() -> object.getJSONObject("z"));
        show(() -> object.get("none"));
        show(() -> object.getJSONArray("a").get(2));
        show(() -> object.getJSONArray("a").put(3, 2.50).get(2));
        show(() -> object.accumulate("n", 5).append("fresh", 6L).put("t", null).toString(2));
        show(() -> object.put("bad", 1 / 0.0));
        show(() -> object.names().join(" "));
        show(() -> new JSONObject("[1]"));
        show(() -> new JSONObject(Map.of("k", List.of(new int[] {1}, 'c', UUID.nameUUIDFromBytes(new byte[0]), new Json()))));
        show(() -> new JSONStringer().object().key("a").array().value(-0.0).value(null).endArray().endObject());
        show(() -> new JSONStringer().object().value(1));
        show(() -> new JSONStringer().array().endArray().array());
    }
}
