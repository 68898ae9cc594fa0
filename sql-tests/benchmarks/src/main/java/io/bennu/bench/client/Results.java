package io.bennu.bench.client;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** The operations that one contestant is to run, and how they went. */
final class Results {
  interface Step {
    Measurement run() throws SQLException;
  }

  final Map<Operation, Measurement> measurements = new EnumMap<>(Operation.class);
  final List<String> failures = new ArrayList<>();
  private final Set<Operation> wanted;
  private final BiConsumer<Operation, Measurement> progress;

  Results(Set<Operation> wanted, BiConsumer<Operation, Measurement> progress) {
    this.wanted = wanted;
    this.progress = progress;
  }

  /** For a run of the same operations whose figures do not count. */
  Results rehearsal() {
    return new Results(wanted, (operation, measurement) -> {});
  }

  boolean wantsAny(Operation first, Operation last) {
    return !Collections.disjoint(wanted, EnumSet.range(first, last));
  }

  /** A failure costs one line of the report, and not the whole run. */
  void measure(Operation operation, Step step) {
    if (!wanted.contains(operation)) {
      return;
    }
    try {
      Measurement measurement = step.run();
      measurements.put(operation, measurement);
      progress.accept(operation, measurement);
    } catch (SQLException e) {
      failures.add(operation.title() + ": " + e.getMessage());
    }
  }
}
