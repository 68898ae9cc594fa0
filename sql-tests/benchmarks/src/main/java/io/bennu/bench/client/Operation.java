package io.bennu.bench.client;

import io.bennu.bench.dialect.Feature;
import io.bennu.bench.results.Unit;
import java.util.Set;

/**
 * One line of the report.
 *
 * @param scripted whether it goes through {@link Calls} alone, so that a script can stand in
 * @param trips the least round trips that a call makes to a server, or 0 if it has no floor
 * @param syncs how many of those end in a commit
 */
public record Operation(
    String title, Kind kind, Set<Feature> needs, boolean scripted, double trips, double syncs) {
  public static Operation of(String title, Kind kind, Feature... needs) {
    return new Operation(title, kind, Set.of(needs), false, 0, 0);
  }

  /** For {@link Calls#scan}. */
  public static Operation scan(String title, Feature... needs) {
    return of("scan, " + title, Kind.SCAN, needs).inScripts();
  }

  /** For {@link Calls#read}. */
  public static Operation read(String title) {
    return of(title, Kind.READ).inScripts().floor(1, 0);
  }

  /** For {@link Calls#write}. */
  public static Operation write(String title) {
    return of(title, Kind.WRITE).inScripts().floor(1, 1);
  }

  public Unit unit() {
    return kind == Kind.SPACE ? Unit.BYTES : Unit.NANOS;
  }

  public Operation inScripts() {
    return new Operation(title, kind, needs, true, trips, syncs);
  }

  public Operation floor(double roundTrips, double commits) {
    return new Operation(title, kind, needs, scripted, roundTrips, commits);
  }
}
