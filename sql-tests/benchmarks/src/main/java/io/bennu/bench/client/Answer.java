package io.bennu.bench.client;

import java.io.Serializable;
import java.util.List;

/**
 * A summary of the rows that one or more queries returned.
 *
 * @param hash covers every value that must be exact, stored floating-point numbers included
 * @param inexact floating-point aggregates, whose last digits depend on the order of addition
 */
public record Answer(long rows, long hash, List<Double> inexact) implements Serializable {
  private static final double RELATIVE_TOLERANCE = 1e-9;

  public boolean agreesWith(Answer other) {
    if (rows != other.rows || hash != other.hash || inexact.size() != other.inexact.size()) {
      return false;
    }
    for (int i = 0; i < inexact.size(); i++) {
      double value = inexact.get(i);
      boolean close =
          Math.abs(value - other.inexact.get(i)) <= RELATIVE_TOLERANCE * Math.abs(value);
      if (!close) {
        return false;
      }
    }
    return true;
  }
}
