package io.bennu.bench.results;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** What a figure counts. */
public enum Unit {
  NANOS(" ns", " µs", " ms", " s"),
  BYTES(" B", " kB", " MB", " GB"),
  PER_SECOND("/s", " k/s", " M/s"),
  RATIO("×");

  private static final MathContext DIGITS = new MathContext(3);

  @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
  private final List<String> suffixes;

  Unit(String... suffixes) {
    this.suffixes = List.of(suffixes);
  }

  /** With up to three significant digits, in any locale. */
  public String format(double value) {
    double scaled = value;
    int suffix = 0;
    for (; scaled >= 999.5 && suffix < suffixes.size() - 1; suffix++) {
      scaled /= 1000;
    }
    return new BigDecimal(scaled, DIGITS).stripTrailingZeros().toPlainString()
        + suffixes.get(suffix);
  }
}
