/** Plays Reversi against itself by alpha-beta search: recursion and 64-bit boards. SIZE is the number of games. */
public class Main {
    static final long NOT_LEFT_EDGE = 0xfefefefefefefefeL, NOT_RIGHT_EDGE = 0x7f7f7f7f7f7f7f7fL, CORNERS = 0x8100000000000081L;
    static final int DEPTH = 4, INFINITY = 1 << 20;

    enum Direction {
        EAST(1, NOT_LEFT_EDGE), WEST(-1, NOT_RIGHT_EDGE), SOUTH(8, -1), NORTH(-8, -1),
        SOUTH_EAST(9, NOT_LEFT_EDGE), SOUTH_WEST(7, NOT_RIGHT_EDGE), NORTH_EAST(-7, NOT_LEFT_EDGE), NORTH_WEST(-9, NOT_RIGHT_EDGE);

        static final Direction[] ALL = values();
        final int distance;
        final long mask;

        Direction(int distance, long mask) {
            this.distance = distance;
            this.mask = mask;
        }

        long step(long squares) { return (distance > 0 ? squares << distance : squares >>> -distance) & mask; }
    }

    static long positions;

    static long moves(long own, long other) {
        long moves = 0;
        for (Direction direction : Direction.ALL) {
            for (long run = direction.step(own) & other; run != 0; run &= other) {
                run = direction.step(run);
                moves |= run & ~(own | other);
            }
        }
        return moves;
    }

    static long flips(long own, long other, long move) {
        long flips = 0;
        for (Direction direction : Direction.ALL) {
            long run = 0, square = direction.step(move);
            for (; (square & other) != 0; square = direction.step(square)) run |= square;
            if ((square & own) != 0) flips |= run;
        }
        return flips;
    }

    static int search(long own, long other, int depth, int alpha, int beta) {
        positions++;
        long moves = moves(own, other);
        if (depth == 0) {
            return Long.bitCount(moves) - Long.bitCount(moves(other, own)) + 10 * (Long.bitCount(own & CORNERS) - Long.bitCount(other & CORNERS));
        }
        if (moves == 0) return -search(other, own, depth - 1, -beta, -alpha);
        for (; moves != 0 && alpha < beta; moves &= moves - 1) {
            alpha = Math.max(alpha, scoreOf(own, other, Long.lowestOneBit(moves), depth, alpha, beta));
        }
        return alpha;
    }

    static int scoreOf(long own, long other, long move, int depth, int alpha, int beta) {
        long flips = flips(own, other, move);
        return -search(other ^ flips, own | flips | move, depth - 1, -beta, -alpha);
    }

    static long run(int size) {
        java.util.Random random = new java.util.Random(5);
        positions = 0;
        long sum = 0;
        for (int game = 0; game < size; game++) {
            long own = 0x0000000810000000L, other = 0x0000001008000000L;
            for (int turn = 0; turn < 60; turn++) {
                long best = 0;
                int bestScore = -INFINITY;
                for (long moves = moves(own, other); moves != 0; moves &= moves - 1) {
                    long move = Long.lowestOneBit(moves);
                    int score = turn < 6 ? random.nextInt(100) : scoreOf(own, other, move, DEPTH, bestScore, INFINITY);
                    if (score > bestScore) {
                        bestScore = score;
                        best = move;
                    }
                }
                long flips = flips(own, other, best), next = other ^ flips;
                other = own | flips | best;
                own = next;
            }
            sum = sum * 31 + own;
        }
        return sum + positions;
    }

    public static void main(String[] args) {
        Iterations.time(args, Main::run);
    }
}
