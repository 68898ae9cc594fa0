package io.bennu.bench.workload;

import io.bennu.bench.client.Client;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Suite;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every suite, and the main class of a contestant's JVM. */
public final class Workload {
  /** In the order that they run. The first measures disk space, and the last leaves its tables. */
  public static final List<Suite> SUITES = Stream.of(
          List.of(Metrics.SUITE, Sales.SUITE, Ycsb.SUITE, Accounts.SUITE, Commits.SUITE),
          Shapes.SUITES,
          List.of(RawCells.SUITE, History.SUITE, Tpch.SUITE, Commands.SUITE, Sessions.SUITE),
          List.of(Catalog.SUITE))
      .flatMap(List::stream)
      .toList();

  public static final List<Operation> OPERATIONS =
      SUITES.stream().flatMap(suite -> suite.operations().stream()).toList();

  private Workload() {}

  public static Optional<Operation> operation(String title) {
    return OPERATIONS.stream().filter(known -> known.title().equals(title)).findAny();
  }

  /** The arguments are the files of {@link Client#run}. */
  public static void main(String[] args) {
    int status = 1;
    try {
      Client.run(SUITES, Path.of(args[0]), Path.of(args[1]));
      status = 0;
    } catch (IOException | ClassNotFoundException | SQLException | RuntimeException e) {
      System.getLogger("bench").log(System.Logger.Level.ERROR, "The client failed", e);
    } finally {
      // Some drivers leave threads that would keep the JVM alive.
      System.exit(status);
    }
  }
}
