package com.example;

public class Main {
    /** Takes a number of rows, or a file of them. */
    public static void main(String[] args) throws Exception {
        System.out.println(Strings.decrypt(new byte[] {'h' ^ 7, 'i' ^ 7}, 7));
        System.out.println(Importer.load(args.length > 0 ? args[0] : "1000") + " rows");
    }
}
