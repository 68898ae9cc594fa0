package io.bennu.engine.compaction;

import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.Delta;
import io.bennu.engine.tablet.Tablet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Tells which tablets of one database are due to be compacted. */
record Backlog(Catalog catalog, Sizes sizes, DeltaMemory memory) {
  /** Rough costs of a merge. It is due once reads have wasted as much. */
  private static final long MERGE_NANOS_PER_ROW = 300;

  private static final long MERGE_NANOS_PER_BYTE = 6;

  /** A tablet, with the size of its delta when it was listed. */
  record Entry(Table table, Tablet tablet, long bytes) {}

  Stream<Entry> all() {
    return catalog.all().stream()
        .flatMap(table -> table.tablets().list().stream()
            .map(tablet -> new Entry(table, tablet, tablet.delta().byteSize())));
  }

  long deltaBytes() {
    return all().mapToLong(Entry::bytes).sum();
  }

  List<Entry> largestFirst() {
    return unwritten(entry -> -entry.bytes);
  }

  List<Entry> oldestFirst() {
    return unwritten(entry -> entry.tablet.delta().firstCommit());
  }

  private List<Entry> unwritten(ToLongFunction<Entry> rank) {
    return all()
        .filter(entry -> entry.tablet.delta().firstCommit() != Delta.EMPTY)
        .sorted(Comparator.comparingLong(rank))
        .toList();
  }

  Optional<Entry> firstFull() {
    return all().filter(entry -> isFull(entry.tablet)).findFirst();
  }

  Optional<Entry> firstWasteful() {
    return all()
        .filter(entry -> !entry.table.isForked() && isWasteful(entry.tablet))
        .findFirst();
  }

  boolean isFull(Tablet tablet) {
    return tablet.delta().byteSize() > Math.min(sizes.flushBytes(), memory.tabletLimit());
  }

  boolean isWasteful(Tablet tablet) {
    return tablet.delta().wastedNanos().get()
        > sizes.minWasteNanos()
            + MERGE_NANOS_PER_ROW
                * (tablet.storedRows() + tablet.delta().newRows().rowCount())
            + MERGE_NANOS_PER_BYTE * (tablet.storedBytes() + tablet.delta().byteSize());
  }
}
