import org.apache.commons.math3.linear.*;
import org.apache.commons.math3.random.Well19937c;
import org.apache.commons.math3.stat.correlation.SpearmansCorrelation;

/** Decomposes and correlates a random matrix with Commons Math. SIZE is its number of rows and of columns. */
public class Main {
    public static void main(String[] args) {
        Iterations.time(args, size -> {
            Well19937c random = new Well19937c(1);
            RealMatrix matrix = MatrixUtils.createRealMatrix(size, size);
            for (int row = 0; row < size; row++) {
                for (int column = 0; column < size; column++) matrix.setEntry(row, column, random.nextGaussian());
            }
            double sum = new SingularValueDecomposition(matrix).getNorm();
            sum += new QRDecomposition(matrix).getR().getFrobeniusNorm();
            sum += new LUDecomposition(matrix).getSolver().getInverse().getTrace();
            sum += new EigenDecomposition(matrix.multiply(matrix.transpose())).getRealEigenvalue(0);
            sum += new SpearmansCorrelation(matrix).getCorrelationMatrix().getFrobeniusNorm();
            return Math.round(sum * 1e6);
        });
    }
}
