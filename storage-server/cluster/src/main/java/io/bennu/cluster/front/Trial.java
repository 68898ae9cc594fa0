package io.bennu.cluster.front;

import io.bennu.api.catalog.Column;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.cluster.oracle.Proposal;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.exec.constraint.KeysRead;
import io.bennu.exec.expiry.Lifetimes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to judge a commit, against one snapshot, on one thread. It notes all that the
 * judgement rests on, so that the oracle can tell whether that still holds.
 */
final class Trial implements AutoCloseable {
  private static final ThreadLocal<Trial> CURRENT = new ThreadLocal<>();

  /** Past this, a table's keys are told to the oracle as wider ranges. */
  private static final long MAX_KEY_BYTES = 4 << 20;

  /** What it has asked of one table. */
  static final class Asked {
    final Map<Key, Optional<Rows>> probed = new HashMap<>();

    /** What those rows were fetched for. DDL may change that in mid-trial. */
    @Nullable
    List<Column> probedState;

    final List<Key> expected = new ArrayList<>();
    private final KeysRead read = new KeysRead();
    private final long revision;

    private Asked(Table table) {
      this.revision = table.revision();
    }
  }

  private final long commit;
  private final long millis;
  private final Map<Table, Asked> tables = new HashMap<>(4);
  private long deadline = Long.MAX_VALUE;

  /** It is its thread's until it is closed. The caller holds a snapshot of the commit. */
  Trial(long commit, long millis) {
    this.commit = commit;
    this.millis = millis;
    CURRENT.set(this);
  }

  static Trial current() {
    Trial trial = CURRENT.get();
    if (trial == null) {
      throw new IllegalStateException("only a commit that is being judged reads every commit");
    }
    return trial;
  }

  long millis() {
    return millis;
  }

  long commit() {
    return commit;
  }

  /** The judgement rests on the table's definition from this call on. */
  Asked of(Table table) {
    return tables.computeIfAbsent(table, Asked::new);
  }

  void noteKeys(Table table, List<Key> stored) {
    of(table).read.add(new KeySelection.Points(stored));
  }

  void noteRanges(Table table, List<KeyRange> stored) {
    of(table).read.add(new KeySelection.Ranges(stored, null));
  }

  /** Notes when the mere passing of time would next change what these rows look like. */
  void noteRows(Table table, Rows rows) {
    Lifetimes lifetimes = table.definition().lifetimes();
    if (!lifetimes.areSet()) {
      return;
    }
    RowVersions versions = new RowVersions(table.definition()::findColumn);
    for (int index = 0; index < rows.count(); index++) {
      versions.load(rows, rows.row(index), Visibility.newest(lifetimes, millis));
      for (int at = 0; at < versions.size(); at++) {
        Version version = versions.get(at);
        noteTime(lifetimes.row().expiresAt(version.timestamp(), version.commit()));
        for (int id : version.columnIds()) {
          noteTime(versions.ownExpiry(at, id));
        }
      }
    }
  }

  private void noteTime(long change) {
    deadline = change > millis ? Math.min(deadline, change) : deadline;
  }

  long deadline() {
    return deadline;
  }

  /** Whether DDL or a compaction has changed one of its tables. */
  boolean isOutdated() {
    return tables.entrySet().stream()
        .anyMatch(each -> each.getKey().revision() != each.getValue().revision);
  }

  List<Proposal.Keys> read() {
    List<Proposal.Keys> all = new ArrayList<>();
    tables.forEach((table, asked) -> {
      if (asked.read.byteSize() > 0) {
        all.add(keys(table, asked.read));
      }
    });
    return all;
  }

  /** Some stored keys, as the oracle is told of them. */
  static Proposal.Keys keys(Table table, Collection<Key> stored) {
    KeysRead keys = new KeysRead();
    keys.add(new KeySelection.Points(List.copyOf(stored)));
    return keys(table, keys);
  }

  static Proposal.Keys keys(Table table, KeysRead keys) {
    keys.shrinkTo(MAX_KEY_BYTES);
    return new Proposal.Keys(table.id(), keys.points().stream().sorted().toList(), keys.ranges());
  }

  @Override
  public void close() {
    CURRENT.remove();
  }
}
