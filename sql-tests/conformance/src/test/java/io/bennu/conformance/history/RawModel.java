package io.bennu.conformance.history;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Every put to a raw table, and what has become of it. */
final class RawModel {
  record Address(String row, String family, String qualifier) {
    @Override
    public String toString() {
      return row + "|" + family + "|" + qualifier;
    }
  }

  private static final class Put {
    final Stamp stamp;
    final long committed;
    final String value;
    long deleted = Stamp.FOREVER;
    boolean released;

    /** Whether it may be gone for good, since it was released when its cell was rewritten. */
    boolean lost;

    Put(Stamp stamp, long committed, String value) {
      this.stamp = stamp;
      this.committed = committed;
      this.value = value;
    }
  }

  final Rules rules = new Rules();

  /** Newest first. */
  private final Map<Address, List<Put>> cells =
      new TreeMap<>(Comparator.comparing(Address::toString));

  private final Map<Address, Stamp> rewritten = new HashMap<>();
  private long visibleUntil = Long.MIN_VALUE;
  private long horizon = Long.MIN_VALUE;

  void put(Address address, long timestamp, String value, Stamp commit) {
    List<Put> puts = cells.computeIfAbsent(address, key -> new ArrayList<>());
    Put added = new Put(new Stamp(timestamp, commit.commit()), commit.time(), value);
    if (puts.stream().anyMatch(put -> liesUnder(address, added, put))) {
      rewrite(address, commit);
    }
    puts.add(0, added);
    puts.sort(Comparator.comparingLong(put -> -put.stamp.time()));
  }

  /** Whether another version's delete or expiry would hide a new one. */
  private boolean liesUnder(Address address, Put added, Put other) {
    return (other.deleted != Stamp.FOREVER && other.deleted > added.stamp.time())
        || (other.stamp.time() > added.stamp.time()
            && expiry(address, other) < expiry(address, added));
  }

  /** Deletes the versions that some cells have now. */
  void delete(Predicate<Address> which, Stamp commit) {
    cells.forEach((address, puts) -> {
      if (which.test(address)) {
        boolean anyAhead = puts.stream().anyMatch(put -> put.stamp.time() > commit.time());
        puts.removeIf(
            put -> put.stamp.commit() == commit.commit() || put.stamp.time() > commit.time());
        puts.forEach(put -> put.deleted = Math.min(put.deleted, commit.time()));
        if (anyAhead || commit.equals(rewritten.get(address))) {
          rewrite(address, commit);
        }
      }
    });
  }

  /** Like any write at a chosen timestamp, it changes the past too. */
  void deleteVersion(Address address, long timestamp, Stamp commit) {
    List<Put> puts = cells.getOrDefault(address, List.of());
    if (puts.stream()
        .anyMatch(put -> put.stamp.time() == timestamp && put.deleted == Stamp.FOREVER)) {
      rewrite(address, commit);
      puts.removeIf(put -> put.stamp.time() == timestamp);
    }
  }

  /**
   * An edit that the order of timestamps cannot express drops at once what its cell no longer
   * shows, and reads that reach back to that are refused.
   */
  private void rewrite(Address address, Stamp commit) {
    rewritten.put(address, commit);
    for (Put put : cells.getOrDefault(address, List.of())) {
      if (put.deleted <= commit.time() || expiry(address, put) <= commit.time()) {
        horizon = Math.max(horizon, Math.min(put.deleted, expiry(address, put)) - 1);
      } else if (put.released) {
        put.lost = true;
        horizon = Math.max(horizon, visibleUntil);
      }
    }
  }

  private long expiry(Address address, Put put) {
    return rules.cellTtl(address.family).expiry(put.stamp).time();
  }

  /** All versions up to a bound, or {@link Stamp#FOREVER}, with expiry judged at a time. */
  Bounds read(long bound, long time) {
    Bounds bounds = new Bounds();
    cells.forEach((address, puts) -> {
      Put above = null;
      boolean kept = true;
      for (Put put : puts) {
        if (put.stamp.time() > bound
            || Math.min(put.deleted, expiry(address, put)) <= time
            || (above != null && above.stamp.time() == put.stamp.time())) {
          continue;
        }
        kept &= !put.released;
        // A read of the past has each cell's value of that time, or else is refused.
        boolean decides = above == null && bound != Stamp.FOREVER && !put.lost;
        bounds.add(address + "|" + put.stamp.time() + "|" + put.value, kept || decides);
        above = put;
      }
    });
    return bounds;
  }

  /** Notes what retention lets go by now. */
  void age(long now) {
    cells.forEach((address, puts) -> {
      for (int i = 0; i < puts.size(); i++) {
        Put put = puts.get(i);
        long gone = Math.min(put.deleted, expiry(address, put));
        long end = gone;
        long replaced = gone;
        List<Long> newer = new ArrayList<>();
        for (Put above : puts.subList(0, i)) {
          newer.add(above.stamp.time());
          if (above.deleted > now) {
            end = Math.min(end, above.stamp.time());
          }
          if (above.deleted >= put.committed) {
            replaced = Math.min(replaced, above.committed);
          }
        }
        long rank = newer.contains(put.stamp.time())
            ? Long.MAX_VALUE
            : 1 + newer.stream().distinct().count();
        long age = now - Math.max(replaced, put.committed);
        put.released |= rules.keep(address.family).releases(age, rank, gone <= now);
        if (put.released && end != Stamp.FOREVER) {
          visibleUntil = Math.max(visibleUntil, end - 1);
        }
      }
    });
  }

  void compacted() {
    horizon = Math.max(horizon, visibleUntil);
  }

  boolean mayRefuse(long time) {
    return time <= horizon;
  }
}
