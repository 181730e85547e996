import java.util.*;

/** Havlak's loop finder on a generated control-flow graph: lists, sets and union-find. SIZE is the number of passes. */
public class Main {
    static final class Block {
        final List<Block> predecessors = new ArrayList<>(), successors = new ArrayList<>();

        Block to(Block next) {
            successors.add(next);
            next.predecessors.add(this);
            return next;
        }
    }

    static final class Node {
        final List<Node> backEdges = new LinkedList<>();
        final Set<Integer> otherEdges = new HashSet<>();
        final Block block;
        final int number;
        int lastDescendant, loopHeight;
        Node representative = this;

        Node(Block block, int number) {
            this.block = block;
            this.number = number;
        }

        boolean isAncestorOf(Node other) { return number <= other.number && other.number <= lastDescendant; }
        Node find() { return representative == this ? this : (representative = representative.find()); }
    }

    static Block generate(Block entry, int depth, Random random) {
        if (depth == 0) return entry.to(new Block());
        Block first = entry.to(new Block()), middle = generate(first, depth - 1, random), exit = new Block();
        int kind = random.nextInt(8);
        if (kind < 3) middle.to(exit);
        Block last = generate(kind < 3 ? first : middle, depth - 1, random);
        if (kind >= 4) last.to(first);
        // A second way in makes the loop irreducible.
        if (kind == 7) entry.to(middle);
        return last.to(exit);
    }

    static void number(Block block, Map<Block, Node> nodeOf, List<Node> nodes) {
        Node node = new Node(block, nodes.size());
        nodeOf.put(block, node);
        nodes.add(node);
        for (Block next : block.successors) if (!nodeOf.containsKey(next)) number(next, nodeOf, nodes);
        node.lastDescendant = nodes.size() - 1;
    }

    static long findLoops(Block entry) {
        Map<Block, Node> nodeOf = new HashMap<>();
        List<Node> nodes = new ArrayList<>();
        number(entry, nodeOf, nodes);
        for (Node node : nodes) {
            for (Block block : node.block.predecessors) {
                Node source = nodeOf.get(block);
                if (node.isAncestorOf(source)) node.backEdges.add(source);
                else node.otherEdges.add(source.number);
            }
        }
        long sum = 0;
        for (int i = nodes.size() - 1; i >= 0; i--) {
            Node header = nodes.get(i);
            Set<Node> body = new LinkedHashSet<>();
            for (Node source : header.backEdges) if (source != header) body.add(source.find());
            Deque<Node> pending = new ArrayDeque<>(body);
            boolean isReducible = true;
            while (!pending.isEmpty()) {
                for (int number : pending.poll().otherEdges) {
                    Node source = nodes.get(number).find();
                    if (!header.isAncestorOf(source)) {
                        isReducible = false;
                        header.otherEdges.add(source.number);
                    } else if (source != header && body.add(source)) pending.add(source);
                }
            }
            for (Node member : body) {
                member.representative = header;
                header.loopHeight = Math.max(header.loopHeight, member.loopHeight + 1);
            }
            if (!body.isEmpty()) sum = sum * 31 + body.size() * header.loopHeight + (isReducible ? 0 : 7);
        }
        return sum;
    }

    static long run(int size) {
        Random random = new Random(7);
        Block entry = new Block();
        for (int i = 0; i < 60; i++) generate(entry, 6, random);
        long sum = 0;
        for (int i = 0; i < size; i++) sum = sum * 3 + findLoops(entry);
        return sum;
    }

    public static void main(String[] args) {
        Iterations.time(args, Main::run);
    }
}
