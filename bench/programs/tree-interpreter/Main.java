import java.util.*;
import java.util.function.BinaryOperator;

/** A small Lisp that walks its syntax tree: calls with many targets, boxing and closures. SIZE is the number of rounds. */
public class Main {
    static final String PROGRAM = """
        (do (def fib (fn (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2))))))
            (def range (fn (n) (if (< n 1) 0 (cons n (range (- n 1))))))
            (def fold (fn (f sum list) (if (= list 0) sum (fold f (f sum (part list 0)) (part list 1)))))
            (def tak (fn (x y z) (if (< y x) (tak (tak (- x 1) y z) (tak (- y 1) z x) (tak (- z 1) x y)) z)))
            (+ (+ (fib 15) (tak 12 8 4)) (fold (fn (sum x) (+ sum (* x x))) 0 (range 200))))""";

    static final Map<String, BinaryOperator<Object>> OPERATORS = Map.of(
        "+", (a, b) -> (Long) a + (Long) b,
        "-", (a, b) -> (Long) a - (Long) b,
        "*", (a, b) -> (Long) a * (Long) b,
        "<", (a, b) -> (Long) a < (Long) b,
        "=", Object::equals,
        "cons", (a, b) -> new Object[] {a, b},
        "part", (a, b) -> ((Object[]) a)[((Long) b).intValue()]);

    static final class Scope {
        final Map<String, Object> values = new HashMap<>(4);
        final Scope outer;

        Scope(Scope outer) { this.outer = outer; }

        Object lookUp(String name) {
            Object value = values.get(name);
            return value != null ? value : outer.lookUp(name);
        }
    }

    interface Node { Object evaluate(Scope scope); }

    record Constant(Object value) implements Node {
        public Object evaluate(Scope scope) { return value; }
    }

    record Variable(String name) implements Node {
        public Object evaluate(Scope scope) { return scope.lookUp(name); }
    }

    record Binary(BinaryOperator<Object> operator, Node left, Node right) implements Node {
        public Object evaluate(Scope scope) { return operator.apply(left.evaluate(scope), right.evaluate(scope)); }
    }

    record Choice(Node test, Node yes, Node no) implements Node {
        public Object evaluate(Scope scope) { return (Boolean) test.evaluate(scope) ? yes.evaluate(scope) : no.evaluate(scope); }
    }

    record Definition(String name, Node value) implements Node {
        public Object evaluate(Scope scope) { return scope.values.put(name, value.evaluate(scope)); }
    }

    record Sequence(List<Node> steps) implements Node {
        public Object evaluate(Scope scope) {
            Object last = null;
            for (Node step : steps) last = step.evaluate(scope);
            return last;
        }
    }

    record Function(String[] parameters, Node body) implements Node {
        public Object evaluate(Scope scope) { return new Closure(this, scope); }
    }

    record Closure(Function function, Scope scope) {}

    record Call(Node target, List<Node> arguments) implements Node {
        public Object evaluate(Scope scope) {
            if (!(target.evaluate(scope) instanceof Closure closure)) throw new IllegalStateException("not a function");
            Scope inner = new Scope(closure.scope);
            for (int i = 0; i < arguments.size(); i++) inner.values.put(closure.function.parameters[i], arguments.get(i).evaluate(scope));
            return closure.function.body.evaluate(inner);
        }
    }

    static Node parse(Deque<String> tokens) {
        String token = tokens.poll();
        if (!token.equals("(")) return Character.isDigit(token.charAt(0)) ? new Constant(Long.valueOf(token)) : new Variable(token);
        String head = tokens.poll();
        if (head.equals("fn")) {
            tokens.poll();
            String[] parameters = parseRest(tokens).stream().map(node -> ((Variable) node).name).toArray(String[]::new);
            return new Function(parameters, parseRest(tokens).get(0));
        }
        List<Node> rest = parseRest(tokens);
        return switch (head) {
            case "do" -> new Sequence(rest);
            case "def" -> new Definition(((Variable) rest.get(0)).name, rest.get(1));
            case "if" -> new Choice(rest.get(0), rest.get(1), rest.get(2));
            default -> OPERATORS.containsKey(head) ? new Binary(OPERATORS.get(head), rest.get(0), rest.get(1)) : new Call(new Variable(head), rest);
        };
    }

    static List<Node> parseRest(Deque<String> tokens) {
        List<Node> nodes = new ArrayList<>();
        while (!tokens.peek().equals(")")) nodes.add(parse(tokens));
        tokens.poll();
        return nodes;
    }

    static long run(int size) {
        Node program = parse(new ArrayDeque<>(List.of(PROGRAM.replace("(", " ( ").replace(")", " ) ").trim().split("\\s+"))));
        long sum = 0;
        for (int i = 0; i < size; i++) sum = sum * 31 + (Long) program.evaluate(new Scope(null));
        return sum;
    }

    public static void main(String[] args) {
        Iterations.time(args, Main::run);
    }
}
