package io.bennu.engine.compaction;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.error.BennuException;
import io.bennu.api.key.KeyRange;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.feed.JournalUpkeep;
import io.bennu.engine.journal.JournalStore;
import io.bennu.engine.tablet.CarryOver;
import io.bennu.engine.tablet.Cut;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/**
 * Puts new tablets in the place of old ones, and frees what that leaves over. A swap is made in
 * memory first, so commits never wait for the disk; the log covers it until it is persisted.
 */
final class TabletSwap {
  private static final System.Logger LOG = System.getLogger(TabletSwap.class.getName());
  /** Blobs that reads which began before an epoch may still use. */
  private record Retired(long epoch, Set<Blob> blobs) {}

  /** A swap that the disk does not know of yet. */
  private record Pending(Table table, Tablet old, List<Tablet> successors) {}

  /** The commit lock is taken once a round of carrying over was this short, or after so many. */
  private static final long SHORT_ROUND = 1000;

  private static final int MAX_ROUNDS = 6;

  private final List<Pending> pending = new ArrayList<>();
  private final EngineParts engine;
  private final LongConsumer deltaGrowth;
  private final Deque<Retired> retired = new ArrayDeque<>();

  TabletSwap(EngineParts engine, LongConsumer deltaGrowth) {
    this.engine = engine;
    this.deltaGrowth = deltaGrowth;
  }

  Cut cut(Tablet tablet) {
    return engine.timeline().locked(() -> {
      engine.timeline().requireHealthy();
      return new Cut(engine.timeline().clock().lastCommit(), tablet.delta().newRows());
    });
  }

  /**
   * The successors hold the old tablet up to the cut. Returns false, having changed nothing, unless
   * {@code stillRight} says yes under the commit lock.
   */
  boolean replace(
      Table table, Tablet old, Cut cut, List<Tablet> successors, BooleanSupplier stillRight) {
    List<Column> keyColumns =
        table.definition().current().key().stream().map(KeyPart::column).toList();
    CarryOver carryOver = new CarryOver(old, cut, successors, keyColumns);
    for (int round = 1; carryOver.catchUp(cut(old)) > SHORT_ROUND && round < MAX_ROUNDS; ) {
      round++;
    }
    Tablets tablets = table.tablets().replace(old, successors);
    Pending swap =
        new Pending(table, old.stored(), successors.stream().map(Tablet::stored).toList());
    return engine.timeline().locked(() -> {
      if (!stillRight.getAsBoolean()) {
        return false;
      }
      carryOver.catchUp(cut(old));
      pending.add(swap);
      table.setTablets(tablets);
      deltaGrowth.accept(deltaBytes(successors) - old.delta().byteSize());
      return true;
    });
  }

  /**
   * Makes the swaps so far durable, in one forced write, and trims the log. It can be tried again.
   */
  void persist() {
    if (pending.isEmpty()) {
      return;
    }
    Edits edits = new Edits();
    Set<Blob> unused = new HashSet<>();
    for (Pending swap : pending) {
      unused.addAll(changeManifests(swap.table, List.of(swap.old), swap.successors, edits));
    }
    engine.timeline().guardedOnceWritten(() -> engine.entries().write(edits, true));
    pending.clear();
    retire(unused);
  }

  /** As {@link Compactor#attach}. */
  void attach(Collection<Fork> forks, Consumer<Runnable> commit) {
    persist();
    engine.entries().write(new Edits(), true);
    Set<Blob> unused = new HashSet<>();
    // The forks' blobs stay drafts, which closing deletes, for as long as the commit can refuse.
    commit.accept(() -> {
      Edits edits = new Edits();
      List<Runnable> undo =
          forks.stream().map(fork -> fork.blobs().keepDrafts()).toList();
      for (Fork fork : forks) {
        Set<Tablet> old = new HashSet<>(fork.table().tablets().list());
        List<Tablet> successors = new ArrayList<>(fork.result());
        successors.removeIf(old::remove);
        unused.addAll(changeManifests(fork.table(), List.copyOf(old), successors, edits));
        fork.journal().attach(fork.table().id(), edits);
      }
      engine.timeline().guardedOnceWritten(() -> {
        try {
          engine.entries().write(edits, true);
        } catch (BennuException e) {
          undo.forEach(Runnable::run);
          throw e;
        }
        for (Fork fork : forks) {
          fork.table().setTablets(new Tablets(fork.result()));
          fork.journal().showIn(fork.table().journal());
        }
      });
    });
    retire(unused);
  }

  /** Leaves a dropped table no rows, and a horizon that refuses every read of its past. */
  void purge(Table table, Definition.Drop drop) {
    persist();
    keepJournal(table, drop.commit());
    List<Tablet> old = table.tablets().list();
    List<Tablet> empty =
        List.of(new Tablet(0, KeyRange.ALL, List.of(), drop.commit(), drop.timestamp()));
    Edits edits = new Edits();
    Set<Blob> unused = changeManifests(table, old, empty, edits);
    engine
        .timeline()
        .guardedOnceWritten(() -> engine.timeline().runLocked(() -> {
          engine.catalog().markPurged(table, edits);
          table.setTablets(new Tablets(empty));
          deltaGrowth.accept(-deltaBytes(old));
        }));
    retire(unused);
  }

  /** Stores the table's journal, less its entries up to a commit. It must precede every swap. */
  void keepJournal(Table table, long expiredCommit) {
    Set<Blob> unused = JournalUpkeep.run(
        table,
        expiredCommit,
        new JournalStore(engine.entries(), engine.blobs()),
        engine.timeline());
    if (!unused.isEmpty()) {
      retire(unused);
    }
  }

  /** Returns the blobs that only the old tablets use. */
  private Set<Blob> changeManifests(
      Table table, List<Tablet> old, List<Tablet> successors, Edits edits) {
    Set<Blob> unused =
        old.stream().flatMap(Tablet::blobs).collect(Collectors.toCollection(HashSet::new));
    old.forEach(tablet -> Catalog.deleteManifest(table, tablet, edits));
    for (Tablet tablet : successors) {
      Catalog.putManifest(table, tablet, edits);
      for (Blob blob : tablet.blobs().toList()) {
        if (!unused.remove(blob)) {
          engine.blobs().attach(blob, edits);
        }
      }
    }
    unused.forEach(blob -> engine.blobs().detach(blob, edits));
    return unused;
  }

  private void retire(Set<Blob> unused) {
    unused.forEach(Blob::uncache);
    retired.add(new Retired(engine.readers().nextEpoch(), unused));
    deleteUnreachable();
    if (pending.isEmpty()) {
      trimLog();
    }
  }

  /** What led to it is durable, so a failure must not be reported as that work's. */
  private void trimLog() {
    try {
      engine.log().trim(engine.timeline().locked(this::firstUnflushedCommit));
    } catch (BennuException e) {
      LOG.log(System.Logger.Level.WARNING, "The log was not trimmed. " + e.getMessage());
    }
  }

  private static long deltaBytes(List<Tablet> tablets) {
    return tablets.stream().mapToLong(tablet -> tablet.delta().byteSize()).sum();
  }

  private long firstUnflushedCommit() {
    long first = engine.timeline().clock().lastCommit() + 1;
    for (Table table : engine.catalog().all()) {
      for (Tablet tablet : table.tablets().list()) {
        first = Math.min(first, tablet.delta().firstCommit());
      }
    }
    return first;
  }

  /** Returns whether no retired blob is left. */
  boolean deleteUnreachable() {
    while (!retired.isEmpty() && retired.peek().epoch() <= engine.readers().oldestEpoch()) {
      engine.blobs().delete(retired.peek().blobs());
      retired.remove();
    }
    return retired.isEmpty();
  }
}
