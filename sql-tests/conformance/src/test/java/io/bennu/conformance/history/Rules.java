package io.bennu.conformance.history;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** A table's retention options. */
final class Rules {
  static final List<String> FAMILIES = List.of("P", "Q", "R");
  static final long[] TTLS = {30, 150, 1_000};
  private static final long[] HISTORIES = {0, 10, 60, 60, 400, 5_000};

  /** What one family keeps. */
  record Keep(long history, int versions, boolean deleted) {
    /**
     * Whether a version that is no longer current may be dropped.
     *
     * @param age the time since the commit that replaced it
     * @param rank its place among its cell's versions, from 1 for the newest
     */
    boolean releases(long age, long rank, boolean isDeleted) {
      return age >= history && (rank > versions || (isDeleted && !deleted));
    }

    Keep orMore(Keep other) {
      return new Keep(
          Math.max(history, other.history),
          Math.max(versions, other.versions),
          deleted || other.deleted);
    }
  }

  private final Map<String, Keep> keeps = new HashMap<>();
  private final Map<String, Ttl> cellTtls = new HashMap<>();
  private Ttl rowTtl = Ttl.NONE;

  Rules() {
    FAMILIES.forEach(family -> keeps.put(family, new Keep(3_600_000, 1, false)));
  }

  Rules copy() {
    Rules copy = new Rules();
    copy.keeps.putAll(keeps);
    copy.cellTtls.putAll(cellTtls);
    copy.rowTtl = rowTtl;
    return copy;
  }

  Keep keep(String family) {
    return keeps.get(family);
  }

  /** What the marker, and a dropped table, are kept by. */
  Keep most() {
    return keeps.values().stream().reduce(Keep::orMore).orElseThrow();
  }

  long shortestHistory() {
    return keeps.values().stream().mapToLong(Keep::history).min().orElseThrow();
  }

  Ttl rowTtl() {
    return rowTtl;
  }

  Ttl cellTtl(String family) {
    return cellTtls.getOrDefault(family, Ttl.NONE);
  }

  // Each of these sets an option at random, and returns it as SQL. No family means the table.

  String setHistory(String family, Random random) {
    long history = HISTORIES[random.nextInt(HISTORIES.length)];
    return set(
        family, "HISTORY=" + time(history), keep -> new Keep(history, keep.versions, keep.deleted));
  }

  String setVersions(String family, Random random) {
    int versions = 1 + random.nextInt(4);
    return set(
        family, "VERSIONS=" + versions, keep -> new Keep(keep.history, versions, keep.deleted));
  }

  String setKeepDeleted(String family, Random random) {
    boolean deleted = random.nextBoolean();
    return set(
        family,
        "KEEP_DELETED_CELLS=" + deleted,
        keep -> new Keep(keep.history, keep.versions, deleted));
  }

  String setTtl(String family, Random random, Stamp since) {
    long millis = random.nextInt(4) == 0 ? Stamp.FOREVER : TTLS[random.nextInt(TTLS.length)];
    if (family.isEmpty()) {
      rowTtl = rowTtl.then(since, millis);
    } else {
      cellTtls.put(family, cellTtl(family).then(since, millis));
    }
    return set(family, "TTL=" + time(millis), keep -> keep);
  }

  /** The options of a new table. */
  String setAll(Random random, Stamp since, List<String> mayExpire) {
    StringJoiner options = new StringJoiner(", ");
    options
        .add(setHistory("", random))
        .add(setVersions("", random))
        .add(setKeepDeleted("", random));
    for (String family : FAMILIES) {
      switch (random.nextInt(6)) {
        case 0 -> options.add(setHistory(family, random));
        case 1 -> options.add(setVersions(family, random));
        case 2 -> options.add(setKeepDeleted(family, random));
        default -> {}
      }
    }
    mayExpire.forEach(family -> options.add(setTtl(family, random, since)));
    return options.toString();
  }

  /** @param mayExpire the families that may get a TTL, with "" for the table */
  String setAny(Random random, Stamp since, List<String> mayExpire) {
    String family = random.nextBoolean() ? "" : Run.pick(random, FAMILIES);
    return switch (random.nextInt(mayExpire.isEmpty() ? 3 : 5)) {
      case 0 -> setHistory(family, random);
      case 1 -> setVersions(family, random);
      case 2 -> setKeepDeleted(family, random);
      default -> setTtl(Run.pick(random, mayExpire), random, since);
    };
  }

  private String set(String family, String option, UnaryOperator<Keep> change) {
    keeps.replaceAll(
        (name, keep) -> family.isEmpty() || name.equals(family) ? change.apply(keep) : keep);
    return family.isEmpty() ? option : family + "." + option;
  }

  private static String time(long millis) {
    return millis == Stamp.FOREVER ? "FOREVER" : "'" + millis + " milliseconds'";
  }
}
