package io.bennu.bench.report;

import io.bennu.bench.client.Operation;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What Bennu on HBase must do against Phoenix on the same. */
public enum ClusterGoal {
  SCANS(
      "3× on every scan", 3, "scan (just|after|at)|scan, (filter$|group by|100,000|top|LIKE|join)"),
  RANGES("2× on every range", 2, "range of|latest|skip scan|fetch a|index range"),
  LOADS("2× on batched loads", 2, "load, executeBatch"),
  INDEXED("2× on upserts with an index", 2, "indexed upsert"),
  GETS("gets no slower", 1, "get, (prepared once|literals|8 clients)|index lookup"),
  UPSERTS("single upserts at most twice as slow", 0.5, "single upsert");

  final String text;
  private final double needed;

  /** Matches the start of each of its operations' titles. */
  private final String titles;

  ClusterGoal(String text, double needed, String titles) {
    this.text = text;
    this.needed = needed;
    this.titles = titles;
  }

  /** Finds the title of each operation that some goal is about. */
  public static String allTitles() {
    return Arrays.stream(values())
        .map(goal -> goal.titles)
        .collect(Collectors.joining("|", "^(", ")"));
  }

  boolean covers(Operation operation) {
    return Pattern.compile(titles).matcher(operation.title()).lookingAt();
  }

  /** An operation that no goal is about meets them all. */
  static Verdict verdict(Race race) {
    return Verdict.of(Arrays.stream(values())
        .noneMatch(goal -> goal.covers(race.operation()) && race.ratio() < goal.needed));
  }
}
