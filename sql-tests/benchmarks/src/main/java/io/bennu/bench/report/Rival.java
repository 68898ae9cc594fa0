package io.bennu.bench.report;

import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Operation;
import io.bennu.bench.results.Run;
import io.bennu.bench.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Peers of which Bennu must beat the best.
 *
 * @param goal how many times faster Bennu must be at each operation, or 0 if only means count
 * @param scanGoal the same for a scan
 */
record Rival(String title, List<String> peers, double goal, double scanGoal) {
  static final Rival PHOENIX = new Rival("Server against Phoenix", List.of(Names.PHOENIX), 10, 100);
  static final Rival DUCKDB = new Rival("Embedded against DuckDB", List.of(Names.DUCKDB), 0, 0);
  static final Rival PLAIN =
      new Rival("TLS and grants against neither", List.of(Names.SERVER), 0, 0);
  /** Its goals are each a {@link ClusterGoal}. */
  static final Rival ON_HBASE = new Rival("On HBase against Phoenix", List.of(Names.PHOENIX), 0, 0);

  static final List<Rival> ALL = List.of(
      PHOENIX,
      new Rival("Server against PostgreSQL", List.of(Names.POSTGRES), 2, 10),
      new Rival(
          "Embedded against the better of H2 and SQLite", List.of(Names.H2, Names.SQLITE), 2, 20),
      DUCKDB);

  /** The operations at which both sides have a figure. */
  List<Race> races(Run run) {
    return Workload.OPERATIONS.stream()
        .flatMap(operation -> race(run, operation).stream())
        .toList();
  }

  Optional<Race> race(Run run, Operation operation) {
    if (equals(Names.isOnHBase(run) ? PHOENIX : ON_HBASE)) {
      return Optional.empty();
    }
    return peers.stream()
        .flatMap(peer -> Race.of(run, operation, peer).stream())
        .min(Comparator.comparingDouble(Race::ratio));
  }

  Verdict verdict(Run run, Race race) {
    if (race.ours().contestant().equals(Names.HBASE)) {
      return ClusterGoal.verdict(race);
    }
    Kind kind = race.operation().kind();
    double needed = kind == Kind.SCAN ? scanGoal : goal;
    if (kind == Kind.SPACE || kind == Kind.OWN || race.ratio() >= needed) {
      return Verdict.MET;
    }
    return race.isAtTheFloor(run) ? Verdict.AT_THE_FLOOR : Verdict.MISSED;
  }
}
