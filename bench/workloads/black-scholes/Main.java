import java.util.Random;

/** Prices European options by the closed formula. SIZE is the number of options. */
public class Main {
    /** Abramowitz and Stegun's approximation 26.2.17. */
    static double normal(double x) {
        double k = 1 / (1 + 0.2316419 * Math.abs(x));
        double series = k * (0.319381530 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
        double tail = Math.exp(-x * x / 2) / Math.sqrt(2 * Math.PI) * series;
        return x < 0 ? tail : 1 - tail;
    }

    static double call(double spot, double strike, double rate, double volatility, double years) {
        double spread = volatility * Math.sqrt(years);
        double d = (Math.log(spot / strike) + (rate + Math.pow(volatility, 2) / 2) * years) / spread;
        return spot * normal(d) - strike * Math.pow(1 + rate, -years) * normal(d - spread);
    }

    public static void main(String[] args) {
        Iterations.time(args, size -> {
            Random random = new Random(1);
            double sum = 0;
            for (int i = 0; i < size; i++) {
                double season = 1 + 0.1 * Math.sin(i * 0.001);
                sum += call(100 * season, 80 + random.nextInt(40), 0.03, 0.1 + random.nextDouble() / 2, 0.25 + i % 8);
            }
            return Math.round(sum / 100);
        });
    }
}
