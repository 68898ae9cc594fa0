package io.bennu.bench.report;

import io.bennu.bench.client.Operation;
import io.bennu.bench.results.Figure;
import io.bennu.bench.results.Run;
import io.bennu.bench.results.Unit;
import java.util.List;
import java.util.Optional;

/** One operation, by a peer and by the form of Bennu that it races, in one run. */
record Race(Operation operation, Figure ours, Figure theirs) {
  private static final double NEAR_THE_FLOOR = 1.3;

  static Optional<Race> of(Run run, Operation operation, String peer) {
    return run.find(operation.title(), Names.opponent(run, peer))
        .filter(Figure::hasValue)
        .flatMap(ours -> run.find(operation.title(), peer)
            .filter(theirs -> theirs.hasValue() && theirs.value() > 0)
            .map(theirs -> new Race(operation, ours, theirs)));
  }

  static double geometricMean(List<Race> races) {
    return Math.exp(
        races.stream().mapToDouble(race -> Math.log(race.ratio())).average().orElseThrow());
  }

  /** Above 1, Bennu is the better. */
  double ratio() {
    return theirs.value() / ours.value();
  }

  /** Whether Bennu takes at most 1.3 times what the call's round trips and syncs alone take. */
  boolean isAtTheFloor(Run run) {
    double trip = floor(run, Names.ROUND_TRIP);
    double floor = ours.contestant().equals(Names.EMBEDDED)
        ? operation.syncs() * floor(run, Names.SYNC)
        : operation.syncs() * Math.max(trip, floor(run, Names.REMOTE_SYNC))
            + (operation.trips() - operation.syncs()) * trip;
    return ours.value() <= NEAR_THE_FLOOR * floor;
  }

  String describe() {
    return operation.title() + " (" + Unit.RATIO.format(ratio()) + ")";
  }

  private static double floor(Run run, String name) {
    return run.find(name, Names.MACHINE).map(Figure::value).orElse(0.0);
  }
}
