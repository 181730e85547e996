package com.example;

class Text {
    static String pad(String text, int width) {
        return text + ".".repeat(width - text.length());
    }
}

class Keys {
    static byte[] derive() {
        return new byte[] {1, 2};
    }
}

class Native {
    static native byte[] key();
}

class Licence {
    static int days() {
        return 7;
    }
}

class Box {
    final String key;

    Box(String key) {
        this.key = key;
    }

    String open(byte[] lock) {
        return key + lock.length;
    }
}
