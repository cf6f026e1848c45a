package dev.loopbridge.benchmarks.report;

import java.util.Locale;
import org.openjdk.jmh.util.Statistics;

/** A measured value. Its error is NaN when there were too few samples to tell. */
record Figure(double value, double error, String unit) {
  /** The mean, with JMH's 99.9% confidence interval. */
  static Figure mean(Statistics samples, String unit) {
    return new Figure(samples.getMean(), samples.getMeanErrorAt(0.999), unit);
  }

  /** The median, with half the distance from the least sample to the greatest. */
  static Figure median(Statistics samples, String unit) {
    double error = samples.getN() > 1 ? (samples.getMax() - samples.getMin()) / 2 : Double.NaN;
    return new Figure(samples.getPercentile(50), error, unit);
  }

  Figure dividedBy(Figure other) {
    double ratio = value / other.value;
    return new Figure(ratio, ratio * Math.hypot(error / value, other.error / other.value), "");
  }

  String verdict(double limit) {
    String verdict = value <= limit ? "met" : "**missed**";
    return Math.abs(value - limit) < error ? verdict + ", within the error" : verdict;
  }

  @Override
  public String toString() {
    String format = value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f";
    String spread = Double.isNaN(error) ? "" : " ± " + String.format(Locale.ROOT, format, error);
    return (String.format(Locale.ROOT, format, value) + spread + " " + unit).strip();
  }
}
