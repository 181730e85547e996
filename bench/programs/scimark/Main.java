import java.util.Random;

/** Numeric kernels after SciMark: FFT, over-relaxation, a sparse product and LU. SIZE is the number of rounds. */
public class Main {
    /** In place, on interleaved real and imaginary parts. */
    static void fft(double[] data) {
        int n = data.length / 2, shift = Integer.numberOfLeadingZeros(n) + 1;
        for (int i = 0; i < n; i++) {
            int j = Integer.reverse(i) >>> shift;
            for (int part = 0; j > i && part < 2; part++) {
                double held = data[2 * i + part];
                data[2 * i + part] = data[2 * j + part];
                data[2 * j + part] = held;
            }
        }
        for (int half = 1; half < n; half *= 2) {
            double stepRe = StrictMath.cos(Math.PI / half), stepIm = -StrictMath.sin(Math.PI / half), re = 1, im = 0;
            for (int k = 0; k < half; k++) {
                for (int a = 2 * k; a < 2 * n; a += 4 * half) {
                    int b = a + 2 * half;
                    double x = re * data[b] - im * data[b + 1], y = re * data[b + 1] + im * data[b];
                    data[b] = data[a] - x;
                    data[b + 1] = data[a + 1] - y;
                    data[a] += x;
                    data[a + 1] += y;
                }
                double next = re * stepRe - im * stepIm;
                im = re * stepIm + im * stepRe;
                re = next;
            }
        }
    }

    static void relax(double[][] grid, double omega) {
        for (int i = 1; i < grid.length - 1; i++) {
            for (int j = 1; j < grid[i].length - 1; j++) {
                grid[i][j] = omega / 4 * (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) + (1 - omega) * grid[i][j];
            }
        }
    }

    static void multiplySparse(double[] values, int[] columns, int[] rowStarts, double[] x, double[] y) {
        for (int row = 0; row < y.length; row++) {
            double sum = 0;
            for (int i = rowStarts[row]; i < rowStarts[row + 1]; i++) sum += values[i] * x[columns[i]];
            y[row] = sum;
        }
    }

    static void factor(double[][] matrix) {
        for (int k = 0; k < matrix.length; k++) {
            int pivot = k;
            for (int i = k + 1; i < matrix.length; i++) if (Math.abs(matrix[i][k]) > Math.abs(matrix[pivot][k])) pivot = i;
            double[] top = matrix[pivot];
            matrix[pivot] = matrix[k];
            matrix[k] = top;
            for (int i = k + 1; i < matrix.length; i++) {
                double[] row = matrix[i];
                double ratio = row[k] /= top[k];
                for (int j = k + 1; j < row.length; j++) row[j] -= ratio * top[j];
            }
        }
    }

    static double[] vector(Random random, int length) {
        double[] values = new double[length];
        for (int i = 0; i < length; i++) values[i] = random.nextDouble();
        return values;
    }

    static long run(int size) {
        Random random = new Random(1);
        double[] signal = vector(random, 8192), values = vector(random, 20000), x = vector(random, 2000), y = new double[2000];
        double[][] grid = new double[120][];
        for (int i = 0; i < grid.length; i++) grid[i] = vector(random, grid.length);
        double[][] original = new double[grid.length][];
        for (int i = 0; i < grid.length; i++) original[i] = grid[i].clone();
        int[] columns = new int[values.length], rowStarts = new int[y.length + 1];
        for (int i = 0; i < columns.length; i++) columns[i] = random.nextInt(x.length);
        for (int i = 0; i < rowStarts.length; i++) rowStarts[i] = 10 * i;
        double sum = 0;
        for (int round = 0; round < size; round++) {
            double[] spectrum = signal.clone();
            fft(spectrum);
            for (int i = 0; i < 3; i++) relax(grid, 1.25);
            for (int i = 0; i < 8; i++) multiplySparse(values, columns, rowStarts, x, y);
            double[][] matrix = new double[grid.length][];
            for (int i = 0; i < grid.length; i++) matrix[i] = original[i].clone();
            factor(matrix);
            sum += spectrum[round % 8192] + grid[60][60] + y[round % 2000] + matrix[119][round % 120];
        }
        return Double.doubleToLongBits(sum);
    }

    public static void main(String[] args) {
        Iterations.time(args, Main::run);
    }
}
