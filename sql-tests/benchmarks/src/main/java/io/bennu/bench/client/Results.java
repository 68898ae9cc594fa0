package io.bennu.bench.client;

import io.bennu.bench.dialect.Feature;
import io.bennu.bench.dialect.Unable;
import io.bennu.bench.results.Status;
import io.bennu.bench.results.Unit;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The operations of a suite that a contestant is still to run, and where their figures go. */
public final class Results {
  /** Runs an operation. */
  public interface Step {
    Measurement run() throws SQLException;
  }

  private final Arena arena;
  private final Journal journal;
  private final Set<Operation> pending = new LinkedHashSet<>();

  private Results(Arena arena, Journal journal) {
    this.arena = arena;
    this.journal = journal;
  }

  /** Runs what the order names of the suite. It fails only if the database is lost. */
  static void run(Suite suite, Arena arena, Journal journal) throws SQLException {
    Results results = new Results(arena, journal);
    suite.operations().stream()
        .filter(operation -> arena.order().operations().contains(operation.title()))
        .forEach(results::admit);
    if (results.pending.isEmpty()) {
      return;
    }
    long start = System.nanoTime();
    journal.underWay(results.pending);
    try {
      suite.body().run(arena, results);
    } catch (SQLException | InterruptedException | RuntimeException e) {
      results.report(suite.name() + " stopped: " + e);
      results.giveUp(Status.FAILED, "its set-up failed: " + firstLine(e));
      arena.recover();
    }
    results.report(suite.name() + " took " + Unit.NANOS.format((double) System.nanoTime() - start));
  }

  private void admit(Operation operation) {
    Optional<Feature> lacking =
        operation.needs().stream().filter(need -> !arena.dialect().has(need)).findAny();
    if (lacking.isPresent()) {
      journal.result(operation, Measurement.missing(Status.UNABLE, lacking.get().lack()));
    } else if (arena.order().access() == Order.Access.SCRIPTS && !operation.scripted()) {
      journal.result(operation, Measurement.missing(Status.LEFT_OUT, ""));
    } else {
      pending.add(operation);
    }
  }

  /** Whether any of them is still to be measured. */
  public boolean wants(Operation... operations) {
    return wants(List.of(operations));
  }

  public boolean wants(Collection<Operation> operations) {
    return !Collections.disjoint(pending, operations);
  }

  /** Does nothing if the operation is not wanted. A failure costs this operation alone. */
  public void measure(Operation operation, Step step) throws SQLException {
    if (!wants(operation)) {
      return;
    }
    journal.underWay(List.of(operation));
    arena.watchdog().operationStarts();
    Measurement measurement = attempt(step);
    record(operation, measurement);
    if (measurement.status() != Status.MEASURED) {
      recover();
    }
    arena.watchdog().operationEnds();
    journal.underWay(pending);
  }

  /** Gives every operation that is left this status. */
  public void giveUp(Status status, String why) {
    List.copyOf(pending).forEach(operation -> record(operation, Measurement.missing(status, why)));
  }

  /** With the database lost, this JVM ends, and a new one runs what is left on a new database. */
  private void recover() {
    try {
      arena.recover();
    } catch (SQLException e) {
      report("the database is lost: " + e);
      System.exit(1);
    }
  }

  private Measurement attempt(Step step) {
    try {
      return step.run();
    } catch (Watchdog.OverLimit e) {
      double limit = (double) arena.job().limit().toNanos();
      return new Measurement(Status.OVER_LIMIT, limit, 0, "", List.of(), null);
    } catch (Unable e) {
      return Measurement.missing(Status.UNABLE, String.valueOf(e.getMessage()));
    } catch (SQLException | RuntimeException e) {
      return Measurement.missing(Status.FAILED, firstLine(e));
    }
  }

  private void record(Operation operation, Measurement measurement) {
    pending.remove(operation);
    journal.result(operation, measurement);
    report(operation.title() + ": "
        + (measurement.status() == Status.MEASURED
            ? operation.unit().format(measurement.value())
            : measurement.status() + " " + measurement.note()));
  }

  private void report(String text) {
    System.err.println(arena.order().name() + ": " + text);
  }

  private static String firstLine(Exception e) {
    return e.toString().lines().findFirst().orElse("");
  }
}
