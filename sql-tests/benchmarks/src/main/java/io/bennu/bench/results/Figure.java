package io.bennu.bench.results;

import java.io.Serializable;

/**
 * How one contestant did at one operation.
 *
 * @param p99 the 99th percentile of a call's time, or 0
 * @param note why there is no value, or how to read it
 * @param goal the name of a goal that is met if the value is at most {@code bound}, or empty
 */
public record Figure(
    String operation,
    String contestant,
    Status status,
    double value,
    Unit unit,
    double p99,
    String note,
    String goal,
    double bound)
    implements Serializable {
  public static Figure of(String operation, String contestant, double value, Unit unit) {
    return new Figure(operation, contestant, Status.MEASURED, value, unit, 0, "", "", 0);
  }

  public static Figure missing(String operation, String contestant, Status status, String why) {
    return new Figure(operation, contestant, status, 0, Unit.NANOS, 0, why, "", 0);
  }

  /** Makes it count towards a line of the table of goals. */
  public Figure atMost(double most, String goalName) {
    return new Figure(operation, contestant, status, value, unit, p99, note, goalName, most);
  }

  public boolean hasValue() {
    return status == Status.MEASURED || status == Status.OVER_LIMIT;
  }
}
