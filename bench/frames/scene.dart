// Scene.java, FrameLog.java and Looped.java in Dart. Takes LIVE-MEGABYTES FRAMES HERTZ.
import 'dart:developer';
import 'dart:ffi';
import 'dart:io';
import 'dart:math';
import 'dart:typed_data';

const mailsPerMegabyte = 2450;
const mailsPerReplacement = 2500;
const rowCount = 400;
const rowsScrolled = 9;
const screenWidth = 360.0;
const noKey = -1;

final class Mail {
  final String subject;
  final String sender;
  final Uint8List avatar;
  final List<String> folders;
  final int replies;

  Mail(int id)
    : subject = 'About order $id',
      sender = 'user${id % 977}',
      avatar = (Uint8List(176 + id % 128)..[0] = id % 100),
      folders = ['f${id % 31}', 'g${id % 7}'].toList(growable: false),
      replies = id % 50;
}

final class Pair {
  final double x;
  final double y;
  Pair(this.x, this.y);
}

final class Stroke {
  final double x;
  final double y;
  final int ink;
  Stroke(this.x, this.y, this.ink);
}

abstract class Node {
  final int key;
  final List<Node> children;
  Node([this.key = noKey, this.children = const []]);

  Pair measure(Slot slot, double width);
  int get ink => 0;
}

final class Label extends Node {
  final String text;
  final double points;
  Label(this.text, this.points);

  @override
  Pair measure(Slot slot, double width) {
    final length = text.length * points * 0.5;
    return Pair(min(length, width), points * (length / width).ceilToDouble());
  }

  @override
  int get ink => text.length + text.codeUnitAt(text.length - 1);
}

final class Picture extends Node {
  final Uint8List pixels;
  Picture(this.pixels);

  @override
  Pair measure(Slot slot, double width) => Pair(40, 40);

  @override
  int get ink => 1 + pixels[0];
}

final class Margin extends Node {
  final Pair room;
  Margin(int key, this.room, Node child) : super(key, List.filled(1, child));

  @override
  Pair measure(Slot slot, double width) {
    final inner = slot.children[0].place(room, width - 2 * room.x);
    return Pair(inner.x + 2 * room.x, inner.y + 2 * room.y);
  }
}

final class Line extends Node {
  final bool isVertical;
  Line(this.isVertical, List<Node> children) : super(noKey, children);

  @override
  Pair measure(Slot slot, double width) {
    var x = 0.0;
    var y = 0.0;
    for (final child in slot.children) {
      final extent = isVertical ? child.place(Pair(0, y), width) : child.place(Pair(x, 0), max(32, width - x));
      x = isVertical ? max(x, extent.x) : x + extent.x;
      y = isVertical ? y + extent.y : max(y, extent.y);
    }
    return Pair(x, y);
  }
}

final class Slot {
  late Node node;
  List<Slot> children = const [];
  late Pair offset;

  void adopt(Node next) {
    node = next;
    final before = children;
    final byKey = before.length > 1 && before[0].node.key != noKey ? {for (final slot in before) slot.node.key: slot} : null;
    if (byKey != null || before.length != next.children.length) children = List.filled(next.children.length, this);
    for (var i = 0; i < children.length; i++) {
      final child = next.children[i];
      final kept = byKey != null ? byKey[child.key] : (i < before.length ? before[i] : null);
      children[i] = kept != null && kept.node.runtimeType == child.runtimeType ? kept : Slot();
      children[i].adopt(child);
    }
  }

  Pair place(Pair at, double width) {
    offset = at;
    return node.measure(this, width);
  }

  void paint(List<Stroke> canvas, double x, double y) {
    if (node.ink != 0) canvas.add(Stroke(x + offset.x, y + offset.y, node.ink));
    for (final child in children) {
      child.paint(canvas, x + offset.x, y + offset.y);
    }
  }
}

final class Scene {
  final List<Mail> mails;
  final root = Slot();
  var random = 1;
  var frame = 0;
  var checksum = 0;

  Scene(int liveMegabytes) : mails = List.generate(liveMegabytes * mailsPerMegabyte, Mail.new, growable: false);

  void drawFrame() {
    for (var i = 0; i < mails.length ~/ mailsPerReplacement; i++) {
      random = random * 48271 % 2147483647;
      mails[random % mails.length] = Mail(random % mails.length);
    }
    root.adopt(Line(true, List.generate(rowCount, (i) => describeRow((frame * rowsScrolled + i) % mails.length), growable: false)));
    root.place(Pair(0, 0), screenWidth);
    final canvas = <Stroke>[];
    root.paint(canvas, 0, 0);
    for (final stroke in canvas) {
      checksum = (checksum * 33 + (stroke.x + stroke.y).toInt() + stroke.ink) & 0xffffffff;
    }
    frame++;
  }

  Node describeRow(int id) {
    final mail = mails[id];
    final folders = Line(false, [chip(mail.folders[0]), chip(mail.folders[1])]);
    final badge = (id + frame) % 16 == 0 ? Picture(mail.avatar) : Label('replies: ${mail.replies + frame % 10}', 12);
    final text = Line(true, [Label(mail.sender, 12), Label(mail.subject, 16), folders, Margin(noKey, Pair(0, 2), badge)]);
    return Margin(id, Pair(8, 4.0 + frame % 4), Line(false, [Picture(mail.avatar), text]));
  }

  Node chip(String name) => Margin(noKey, Pair(3, 1), Label(name, 10));
}

/// By itself, a standalone VM collects in idle time only after a pause far longer than a frame. This is the call by
/// which Flutter's engine gives it each gap. The deadline is on the clock of [Timeline.now].
final notifyIdle = DynamicLibrary.executable().lookupFunction<Void Function(Int64), void Function(int)>('Dart_NotifyIdle');

void main(List<String> args) {
  final [liveMegabytes, frames, hertz] = args.map(int.parse).toList();
  final scene = Scene(liveMegabytes);
  final times = Int64List(3 * frames);
  final intervalMicros = 1e6 / hertz;
  // Tells the reader of the VM's timeline which thread draws.
  Timeline.instantSync('drawing');
  for (var count = 0; count < times.length; ) {
    final dueMicros = ((Timeline.now ~/ intervalMicros + 1) * intervalMicros).ceil();
    notifyIdle(dueMicros);
    while (Timeline.now < dueMicros) {
      sleep(Duration(milliseconds: max(1, (dueMicros - Timeline.now) ~/ 1000)));
    }
    times[count++] = dueMicros;
    times[count++] = Timeline.now;
    scene.drawFrame();
    times[count++] = Timeline.now;
  }
  for (var i = 0; i < times.length; i += 3) {
    print('frame ${times[i]} ${times[i + 1]} ${times[i + 2]}');
  }
  print('checksum ${scene.checksum}');
}
