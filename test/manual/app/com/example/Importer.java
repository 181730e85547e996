package com.example;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

public class Importer {
    static long[] rows;

    public static int load(String source) throws IOException {
        rows = new long[Character.isDigit(source.charAt(0)) ? Integer.parseInt(source) : sizeOf(source)];
        return rows.length;
    }

    private static int sizeOf(String path) throws IOException {
        try (InputStream file = new FileInputStream(path)) {
            return file.readAllBytes().length;
        }
    }
}
