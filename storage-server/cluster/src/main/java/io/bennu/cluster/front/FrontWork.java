package io.bennu.cluster.front;

import io.bennu.api.Commit;
import io.bennu.api.Lists;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.Batch;
import io.bennu.cluster.base.Regions;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.oracle.Proposal;
import io.bennu.cluster.row.Layout;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.bulk.LargeWriter;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Judge;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.constraint.EntryWrites;
import io.bennu.engine.scan.RowSource;
import io.bennu.engine.shared.SharedWork;
import io.bennu.exec.constraint.KeysRead;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** What a front does for its engine's long operations. */
final class FrontWork implements SharedWork {
  private static final long NO_SESSION = 0;

  private final Front front;
  private final FrontCommits commits;

  FrontWork(Front front, FrontCommits commits) {
    this.front = front;
    this.commits = commits;
  }

  @Override
  public long processId() {
    return front.oracle().frontId();
  }

  @Override
  public boolean isAlive(long processId) {
    return front.oracle().isAlive(processId);
  }

  @Override
  public RowSource written(Table table, List<KeyRange> ranges, long after, long upTo) {
    // A region passes over its older files, but would read its whole memstore.
    KeysRead possible = new KeysRead();
    for (Proposal.Keys keys : front.oracle().writtenAfter(table.id(), after)) {
      possible.add(new KeySelection.Ranges(Lists.map(keys.points(), KeyRange::only), null));
      possible.add(new KeySelection.Ranges(keys.ranges(), null));
    }
    List<KeyRange> known = possible.ranges();
    List<KeyRange> narrowed = ranges.stream()
        .flatMap(wanted -> known.stream().flatMap(range -> Stream.ofNullable(range.within(wanted))))
        .toList();
    return new RemoteRows(front, table.id()).written(narrowed, after, upTo, Batch.MAX_ROWS);
  }

  @Override
  public void spread(Table storage, List<Key> splits) {
    Regions regions = front.calls().regions();
    Layout layout = front.layout(storage);
    List<Key> starts = regions.starts(layout.table());
    // Making it anew is quicker than splitting it.
    if (splits.size() >= starts.size()) {
      regions.drop(layout.table());
      regions.create(
          layout.table(),
          layout.families(),
          Stream.concat(starts.stream().skip(1), splits.stream())
              .sorted()
              .distinct()
              .toList());
    }
  }

  @Override
  public void fill(EntryWrites entries, Runnable check, Readers.Pins session) {

    try (Readers.Pin pin = session.pinKnown();
        Trial unused = new Trial(pin.commit(), pin.millis())) {
      check.run();
    }
    while (!tryFill(entries.writes(), session)) {
      front.catchUp();
    }
  }

  /** The commit is not the session's, as that would end its lock. */
  private boolean tryFill(List<TableWrite> writes, Readers.Pins session) {
    Oracle oracle = front.oracle();
    Stamp stamp = Judge.stampAfter(oracle.published(), oracle.millis(), Commit.CLOCK);
    try (Transaction transaction = new Transaction(front, oracle.begin(), stamp, true, true)) {
      List<Proposal.Keys> written = transaction.store(writes, front::layout).stream()
          .map(keys -> Proposal.Keys.all(keys.tableId()))
          .toList();
      return transaction.commit(
              session,
              catalogVersion -> new Proposal(
                  transaction.id(),
                  NO_SESSION,
                  "",
                  Commit.CLOCK,
                  0,
                  true,
                  catalogVersion,
                  oracle.published(),
                  Long.MAX_VALUE,
                  false,
                  written,
                  List.of(),
                  List.of(),
                  List.of()))
          != null;
    }
  }

  @Override
  public boolean isLockedSince(Readers.Pins session, long commit) {
    return front.oracle().isLockedSince(session.id(), commit);
  }

  @Override
  public LargeWriter largeWriter(
      Collection<Table> tables, Readers.Pins session, Scratch scratch, Runnable unchanged) {
    return new LargeTransaction(front, commits, tables, session, scratch, unchanged);
  }
}
