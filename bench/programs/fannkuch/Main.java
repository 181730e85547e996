/** Pancake flips over permutations of twelve: small int arrays and tight branches. SIZE is the number of permutations. */
public class Main {
    static int flips(int[] permutation, int[] pile) {
        System.arraycopy(permutation, 0, pile, 0, pile.length);
        int count = 0;
        for (; pile[0] != 0; count++) reverse(pile, 0, pile[0]);
        return count;
    }

    static void reverse(int[] values, int low, int high) {
        for (; low < high; low++, high--) swap(values, low, high);
    }

    static void swap(int[] values, int i, int j) {
        int held = values[i];
        values[i] = values[j];
        values[j] = held;
    }

    /** Steps to the next permutation in dictionary order. */
    static void advance(int[] values) {
        int pivot = values.length - 2, successor = values.length - 1;
        while (values[pivot] > values[pivot + 1]) pivot--;
        while (values[successor] < values[pivot]) successor--;
        swap(values, pivot, successor);
        reverse(values, pivot + 1, values.length - 1);
    }

    static long run(int size) {
        int[] permutation = {5, 0, 1, 2, 3, 4, 6, 7, 8, 9, 10, 11}, pile = new int[permutation.length];
        long alternatingSum = 0;
        int most = 0;
        for (int i = 0; i < size; i++) {
            int count = flips(permutation, pile);
            alternatingSum += i % 2 == 0 ? count : -count;
            most = Math.max(most, count);
            advance(permutation);
        }
        return alternatingSum * 100 + most;
    }

    public static void main(String[] args) {
        Iterations.time(args, Main::run);
    }
}
