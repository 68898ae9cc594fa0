package io.bennu.bench.client;

import java.math.BigDecimal;
import java.math.MathContext;

/** Writes numbers with three significant digits, in any locale. */
public final class Figures {
  private static final MathContext DIGITS = new MathContext(3);
  private static final String[] UNITS = {"ns", "us", "ms", "s"};

  private Figures() {}

  public static String time(double nanos) {
    double value = nanos;
    int unit = 0;
    for (; value >= 999.5 && unit < UNITS.length - 1; unit++) {
      value /= 1000;
    }
    return number(value) + " " + UNITS[unit];
  }

  public static String number(double value) {
    return new BigDecimal(value, DIGITS).toPlainString();
  }
}
