/** Counts the ways to place queens, by backtracking over flags. SIZE is the board's side. */
public class Main {
    final boolean[] columns, rising, falling;

    Main(int size) {
        columns = new boolean[size];
        rising = new boolean[2 * size];
        falling = new boolean[2 * size];
    }

    long place(int row) {
        int size = columns.length;
        if (row == size) return 1;
        long ways = 0;
        for (int column = 0; column < size; column++) {
            if (columns[column] || rising[row + column] || falling[row - column + size]) continue;
            mark(row, column, true);
            ways += place(row + 1);
            mark(row, column, false);
        }
        return ways;
    }

    void mark(int row, int column, boolean isTaken) {
        columns[column] = rising[row + column] = falling[row - column + columns.length] = isTaken;
    }

    public static void main(String[] args) {
        Iterations.time(args, size -> new Main(size).place(0) + new Main(size - 1).place(0));
    }
}
