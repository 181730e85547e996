import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A scrolling inbox, built as Flutter builds a screen. Each frame describes 400 rows in 5,200 immutable nodes, hands
 * them to a tree of slots that lasts, measures and paints that tree, and replaces one mail in 2,500. scene.dart is the
 * same program, and must give the same checksum.
 */
final class Scene {
    /** As Android charges for them. */
    private static final int MAILS_PER_MEGABYTE = 2450;
    private static final int MAILS_PER_REPLACEMENT = 2500;
    private static final int ROWS = 400;
    private static final int ROWS_SCROLLED = 9;
    private static final int WIDTH = 360;
    private static final int NO_KEY = -1;
    private static final Node[] LEAF = {};

    private record Mail(String subject, String sender, byte[] avatar, String[] folders, int replies) {}

    private record Pair(double x, double y) {}

    private record Stroke(double x, double y, int ink) {}

    private abstract static class Node {
        final int key;
        final Node[] children;

        Node(int key, Node... children) {
            this.key = key;
            this.children = children;
        }

        /** Places the slot's children, and returns its extent. */
        abstract Pair measure(Slot slot, double width);

        int ink() {
            return 0;
        }
    }

    private static final class Label extends Node {
        private final String text;
        private final double points;

        Label(String text, double points) {
            super(NO_KEY, LEAF);
            this.text = text;
            this.points = points;
        }

        Pair measure(Slot slot, double width) {
            double length = text.length() * points * 0.5;
            return new Pair(Math.min(length, width), points * Math.ceil(length / width));
        }

        int ink() {
            return text.length() + text.charAt(text.length() - 1);
        }
    }

    private static final class Picture extends Node {
        private final byte[] pixels;

        Picture(byte[] pixels) {
            super(NO_KEY, LEAF);
            this.pixels = pixels;
        }

        Pair measure(Slot slot, double width) {
            return new Pair(40, 40);
        }

        int ink() {
            return 1 + pixels[0];
        }
    }

    private static final class Margin extends Node {
        private final Pair room;

        Margin(int key, Pair room, Node child) {
            super(key, child);
            this.room = room;
        }

        Pair measure(Slot slot, double width) {
            Pair inner = slot.children[0].place(room, width - 2 * room.x);
            return new Pair(inner.x + 2 * room.x, inner.y + 2 * room.y);
        }
    }

    private static final class Line extends Node {
        private final boolean isVertical;

        Line(boolean isVertical, Node... children) {
            super(NO_KEY, children);
            this.isVertical = isVertical;
        }

        Pair measure(Slot slot, double width) {
            double x = 0;
            double y = 0;
            for (Slot child : slot.children) {
                Pair extent = isVertical
                        ? child.place(new Pair(0, y), width)
                        : child.place(new Pair(x, 0), Math.max(32, width - x));
                x = isVertical ? Math.max(x, extent.x) : x + extent.x;
                y = isVertical ? y + extent.y : Math.max(y, extent.y);
            }
            return new Pair(x, y);
        }
    }

    private static final class Slot {
        private static final Slot[] EMPTY = {};

        Node node;
        Slot[] children = EMPTY;
        Pair offset;

        /** A child keeps its slot if it has the same key or, without keys, the same place and class. */
        void adopt(Node next) {
            node = next;
            Slot[] before = children;
            Map<Integer, Slot> byKey = null;
            if (before.length > 1 && before[0].node.key != NO_KEY) {
                byKey = new HashMap<>();
                for (Slot slot : before) byKey.put(slot.node.key, slot);
            }
            if (byKey != null || before.length != next.children.length) children = new Slot[next.children.length];
            for (int i = 0; i < children.length; i++) {
                Node child = next.children[i];
                Slot kept = byKey != null ? byKey.get(child.key) : i < before.length ? before[i] : null;
                children[i] = kept != null && kept.node.getClass() == child.getClass() ? kept : new Slot();
                children[i].adopt(child);
            }
        }

        Pair place(Pair at, double width) {
            offset = at;
            return node.measure(this, width);
        }

        void paint(List<Stroke> canvas, double x, double y) {
            if (node.ink() != 0) canvas.add(new Stroke(x + offset.x, y + offset.y, node.ink()));
            for (Slot child : children) child.paint(canvas, x + offset.x, y + offset.y);
        }
    }

    private final Mail[] mails;
    private final Slot root = new Slot();
    private long random = 1;
    private int frame;
    long checksum;

    Scene(int liveMegabytes) {
        mails = new Mail[liveMegabytes * MAILS_PER_MEGABYTE];
        for (int id = 0; id < mails.length; id++) mails[id] = mail(id);
    }

    private static Mail mail(int id) {
        byte[] avatar = new byte[176 + id % 128];
        avatar[0] = (byte) (id % 100);
        return new Mail("About order " + id, "user" + id % 977, avatar, new String[] {"f" + id % 31, "g" + id % 7}, id % 50);
    }

    void drawFrame() {
        for (int i = 0; i < mails.length / MAILS_PER_REPLACEMENT; i++) {
            random = random * 48271 % 2147483647;
            int id = (int) (random % mails.length);
            mails[id] = mail(id);
        }
        Node[] rows = new Node[ROWS];
        for (int i = 0; i < ROWS; i++) rows[i] = describeRow((frame * ROWS_SCROLLED + i) % mails.length);
        root.adopt(new Line(true, rows));
        root.place(new Pair(0, 0), WIDTH);
        List<Stroke> canvas = new ArrayList<>();
        root.paint(canvas, 0, 0);
        for (Stroke stroke : canvas) checksum = (checksum * 33 + (long) (stroke.x + stroke.y) + stroke.ink) & 0xffffffffL;
        frame++;
    }

    private Node describeRow(int id) {
        Mail mail = mails[id];
        Node folders = new Line(false, chip(mail.folders[0]), chip(mail.folders[1]));
        Node badge = (id + frame) % 16 == 0 ? new Picture(mail.avatar) : new Label("replies: " + (mail.replies + frame % 10), 12);
        Node text = new Line(true, new Label(mail.sender, 12), new Label(mail.subject, 16), folders, new Margin(NO_KEY, new Pair(0, 2), badge));
        return new Margin(id, new Pair(8, 4 + frame % 4), new Line(false, new Picture(mail.avatar), text));
    }

    private static Node chip(String name) {
        return new Margin(NO_KEY, new Pair(3, 1), new Label(name, 10));
    }
}
