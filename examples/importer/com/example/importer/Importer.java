package com.example.importer;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** Totals a user's exported expenses by category. The export is a JSON array with one expense on each line. */
public final class Importer {
    private final Map<String, Long> centsByCategory = new TreeMap<>();

    /** The obvious way: read the file, parse it, walk the result. */
    public void importWhole(InputStream export) throws IOException, JSONException {
        String text = new String(export.readAllBytes(), StandardCharsets.UTF_8);
        JSONArray expenses = new JSONArray(text);
        for (int i = 0; i < expenses.length(); i++) add(expenses.getJSONObject(i));
        System.out.println(centsByCategory);
    }

    /** Holds one expense at a time. */
    public void importStreamed(Reader export) throws IOException, JSONException {
        BufferedReader lines = new BufferedReader(export);
        for (String line; (line = lines.readLine()) != null; ) {
            if (line.startsWith("{")) add(new JSONObject(line.substring(0, line.lastIndexOf('}') + 1)));
        }
        System.out.println(centsByCategory);
    }

    private void add(JSONObject expense) throws JSONException {
        centsByCategory.merge(expense.getString("category"), expense.getLong("cents"), Long::sum);
    }
}
