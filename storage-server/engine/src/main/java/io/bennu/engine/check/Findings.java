package io.bennu.engine.check;

import io.bennu.api.admin.CheckReport;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** What one check has read and found so far. */
final class Findings {
  private static final int MAX_LISTED = 100;

  private static final Set<SqlError> NO_DAMAGE = EnumSet.of(
      SqlError.CONNECTION_CLOSED,
      SqlError.CONNECTION_LOST,
      SqlError.OUT_OF_MEMORY,
      SqlError.SNAPSHOT_TOO_OLD);

  long tables;
  long indexes;
  long rows;
  long bytes;

  private final BooleanSupplier cancelled;
  private final List<String> listed = new ArrayList<>();
  private long count;

  Findings(BooleanSupplier cancelled) {
    this.cancelled = cancelled;
  }

  void add(String place, String problem) {
    if (count++ < MAX_LISTED) {
      listed.add(place + ": " + problem);
    }
  }

  /** Runs a step, whose failure is a finding. Returns whether it found nothing. */
  boolean attempt(String place, Runnable step) {
    long before = count;
    requireGoingOn();
    try {
      step.run();
    } catch (BennuException e) {
      requireGoingOn();
      if (NO_DAMAGE.contains(e.error())) {
        throw e;
      }
      add(place, e.getMessage());
    } catch (RuntimeException e) {
      add(place, "Its bytes cannot be decoded (" + e + ").");
    }
    return count == before;
  }

  /** Ends an {@link #attempt} with a finding, unless the condition holds. */
  static void require(boolean condition, String problem) {
    if (!condition) {
      throw SqlError.DAMAGED_DATA.with(problem);
    }
  }

  boolean isCancelled() {
    return cancelled.getAsBoolean() || Thread.currentThread().isInterrupted();
  }

  void requireGoingOn() {
    if (isCancelled()) {
      throw SqlError.CANCELLED.with("The check was cancelled.");
    }
  }

  CheckReport report() {
    return new CheckReport(tables, indexes, rows, bytes, List.copyOf(listed), count);
  }
}
