import org.mozilla.javascript.Context;
import org.mozilla.javascript.Scriptable;

/** Runs JavaScript in Rhino's interpreter, as Android apps do. SIZE is the number of rounds. */
public class Main {
    static final String SCRIPT = String.join("\n",
        "function Point(x, y) { this.x = x; this.y = y; }",
        "Point.prototype.plus = function (other) { return new Point(this.x + other.x, this.y + other.y); };",
        "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }",
        "var total = 0;",
        "for (var round = 0; round < rounds; round++) {",
        "  var sum = new Point(0, 0), words = [], seen = {};",
        "  for (var i = 0; i < 2000; i++) { sum = sum.plus(new Point(i, round)); words.push('w' + (i * 7919 % 503)); }",
        "  words.sort().forEach(function (word) { seen[word] = (seen[word] || 0) + 1; });",
        "  total += sum.x + sum.y + Object.keys(seen).length + fib(16) + words.join('').replace(/w1+/g, '').length;",
        "}",
        "total");

    public static void main(String[] args) {
        Iterations.time(args, size -> {
            Context context = Context.enter();
            try {
                context.setOptimizationLevel(-1);
                Scriptable scope = context.initStandardObjects();
                scope.put("rounds", scope, size);
                return (long) Context.toNumber(context.evaluateString(scope, SCRIPT, "script", 1, null));
            } finally {
                Context.exit();
            }
        });
    }
}
