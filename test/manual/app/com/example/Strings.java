package com.example;

public class Strings {
    public static void init() {}

    public static String decrypt(byte[] secret, int key) {
        StringBuilder text = new StringBuilder();
        for (byte each : secret) text.append((char) ((each ^ key) & 0x7f));
        return text.toString();
    }
}
