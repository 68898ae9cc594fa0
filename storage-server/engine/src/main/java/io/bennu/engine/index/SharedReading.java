package io.bennu.engine.index;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.bulk.SortedEntries;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Commits;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.engine.scan.RowSource;
import io.bennu.engine.shared.Cluster;
import io.bennu.engine.shared.SharedWork;
import io.bennu.engine.tablet.RowKeys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * {@link ExistingRows} in a cluster, whose writers know nothing of an index or a rule until the
 * catalog has it. A first round reads one snapshot, and each further one the rows written since.
 * The last runs under the table's lock, which is held until the catalog has changed.
 */
public final class SharedReading implements ExistingRows.Reading {
  /** A round for at most so many rows is short enough to have writers wait. */
  private static final int FEW_ROWS = 500;

  /** Work that is right for one snapshot, and can be brought up to a later one. */
  private interface Follower {
    /** Returns how many rows were written between the two. */
    long follow(Readers.Pin from, Readers.Pin to);
  }

  /** Other commits may have come since the last round. */
  @SuppressWarnings("serial")
  private static final class LockLost extends RuntimeException {}

  private final Catalog catalog;
  private final Commits commits;
  private final SharedWork work;
  private final Scratch scratch;
  private final Readers.Pins session;
  private final List<Follower> followers = new ArrayList<>();
  private @Nullable Table table;
  private String tenant = CatalogObject.GLOBAL;
  private Readers.@Nullable Pin reached;

  public SharedReading(EngineParts engine, Cluster cluster, Scratch scratch) {
    this.catalog = engine.catalog();
    this.commits = cluster.commits();
    this.work = cluster.work();
    this.scratch = scratch;
    this.session = engine.readers().newSession(scratch.cancelled());
    session.setWorking(true);
  }

  @Override
  public void fill(Table owner, Index index) {
    Table storage = catalog.get(index.id());
    IndexedRows rows = new IndexedRows(owner, index, scratch);
    try (SortedEntries sorted = new SortedEntries(owner, storage, index, scratch)) {
      rows.addAll(reached(), sorted::add);
      work.spread(storage, sorted.sample().splits(owner.tablets().ends().size()));
      sorted.drainUnchecked(piece -> work.fill(piece, () -> piece.requireDistinct(owner), session));
    }
    add(owner, index.tenant(), (from, to) -> {
      try (SortedEntries sorted = new SortedEntries(owner, storage, index, scratch)) {
        long count = forWritten(
            owner, rows.keys(), from, to, keys -> rows.renew(keys, from, to, sorted::add));
        sorted.drainUnchecked(
            piece -> work.fill(piece, () -> piece.requireUnique(owner, to.millis()), session));
        return count;
      }
    });
  }

  @Override
  public void validate(RuleCheck rules) {
    rules.requireOfAll(reached());
    add(
        rules.table(),
        CatalogObject.GLOBAL,
        (from, to) ->
            forWritten(rules.table(), KeyRange.ALL, from, to, keys -> rules.require(keys, to)));
  }

  private Readers.Pin reached() {
    reached = reached == null ? session.pinVersions() : reached;
    return reached;
  }

  private void add(Table owner, String ofTenant, Follower follower) {
    tenant = followers.isEmpty() || tenant.equals(ofTenant) ? ofTenant : CatalogObject.GLOBAL;
    table = owner;
    followers.add(follower);
  }

  private long forWritten(
      Table owner,
      KeyRange range,
      Readers.Pin from,
      Readers.Pin to,
      Consumer<KeySelection> action) {
    RowKeys rowKeys = owner.rowKeys();
    RowSource written =
        work.written(owner, rowKeys.inAllBuckets(range), from.commit(), to.commit());

    long count = 0;
    for (Rows rows = written.next(); rows != null; rows = written.next()) {
      scratch.requireGoingOn();
      List<Key> keys = new ArrayList<>();
      for (int index = 0; index < rows.count(); index++) {
        keys.add(rowKeys.unsalted(KeySearch.keyAt(rows.keys(), rows.row(index))));
      }
      Collections.sort(keys);
      action.accept(new KeySelection.Points(keys));
      count += keys.size();
    }
    return count;
  }

  @Override
  public void end(ExistingRows.Ending ending) {
    if (table == null) {
      ending.commit(() -> {});
      return;
    }
    do {
      // Writers may be quicker than the rounds, which then only get longer.
      for (long last = Long.MAX_VALUE, rows; (rows = round()) > FEW_ROWS && rows < last / 4 * 3; ) {
        last = rows;
      }
    } while (!endUnderLock(table, ending));
  }

  private boolean endUnderLock(Table owner, ExistingRows.Ending ending) {
    commits.lockTable(owner.id(), tenant, session);
    try {
      round();
      ending.commit(() -> {
        if (!work.isLockedSince(session, reached().commit())) {
          throw new LockLost();
        }
      });
      return true;
    } catch (LockLost e) {
      return false;
    } finally {
      commits.unlockTable(session);
    }
  }

  private long round() {
    try (Readers.Pin from = reached()) {
      Readers.Pin to = session.pinVersions();
      reached = to;
      return followers.stream().mapToLong(each -> each.follow(from, to)).reduce(0, Math::max);
    }
  }

  @Override
  public void close() {
    session.close();
  }
}
