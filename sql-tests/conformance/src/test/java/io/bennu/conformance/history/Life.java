package io.bennu.conformance.history;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Every write to a SQL table between its creation or a TRUNCATE and the next. */
final class Life {
  final Rules rules;
  final boolean rowTimestamped;
  final Released released = new Released(this);
  private final Map<Key, List<Write>> writes = new TreeMap<>();

  Life(Rules rules, boolean rowTimestamped) {
    this.rules = rules;
    this.rowTimestamped = rowTimestamped;
  }

  void add(Write write) {
    List<Write> row = writes.computeIfAbsent(write.key(), key -> new ArrayList<>());
    row.add(write);
    row.sort(Comparator.comparingLong(Write::time));
  }

  void rollBack(long commit) {
    writes.values().forEach(row -> row.removeIf(write -> write.stamp().commit() == commit));
  }

  Set<Key> keys() {
    return writes.keySet();
  }

  /** In the order of their stamps. */
  List<Write> writes(Key key) {
    return writes.get(key);
  }

  /** The versions that these of a row's writes make, oldest first. */
  List<RowVersion> versions(Key key, Predicate<Write> seen) {
    List<Write> row = writes(key).stream().filter(seen).toList();
    List<RowVersion> versions = new ArrayList<>();
    RowVersion last = null;
    for (int i = 0; i < row.size(); i++) {
      Write write = row.get(i);
      if (write.isDelete()) {
        last = null;
        continue;
      }
      List<Write> upserts = new ArrayList<>(List.of(write));
      if (last != null && last.expiry().isAfter(write.stamp())) {
        upserts.addAll(last.upserts());
      }
      last = new RowVersion(upserts, i + 1 < row.size() ? row.get(i + 1) : null, this);
      versions.add(last);
    }
    return versions;
  }

  /**
   * When a cell expires by itself. A ROW_TIMESTAMP row can be written again at its old timestamp
   * under a longer TTL, which must not bring its expired cells back.
   */
  long expiry(Write write, Column column) {
    Ttl family = column.equals(Column.MARKER) ? Ttl.NONE : rules.cellTtl(column.family());
    Ttl row = rowTimestamped ? rules.rowTtl() : Ttl.NONE;
    return Math.min(
        family.expiry(write.stamp()).time(), row.expiry(write.stamp()).time());
  }

  /** The rows that these writes leave, with expiry judged at a time. */
  SortedMap<Key, RowVersion> rows(Predicate<Write> seen, long time) {
    SortedMap<Key, RowVersion> rows = new TreeMap<>();
    for (Key key : keys()) {
      for (RowVersion version : versions(key, seen)) {
        if (version.next() == null && version.expiry().time() > time) {
          rows.put(key, version);
        }
      }
    }
    return rows;
  }
}
