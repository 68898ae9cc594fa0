package io.bennu.engine.compaction;

import static java.util.Objects.requireNonNull;

import io.bennu.api.ReadView;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.block.Block;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.GroupBuilder;
import io.bennu.engine.block.HeldGroup;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Patch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Shedding;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.scan.Merger;
import io.bennu.engine.scan.RowSource;
import io.bennu.engine.scan.Slice;
import io.bennu.engine.scan.SliceReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Merges rows into groups as they were at one commit, and notes the hash of each key. */
final class GroupWriter {
  private final Sizes sizes;
  private final Expiry expiry;
  private final Function<Rows, @Nullable Group> kept;
  private final Runnable betweenGroups;
  private final SliceReader reader;
  private final RowHistory history;
  private final SimpleRows simpleRows;
  private final GroupBuilder builder;
  private final LongVectorBuilder hashes = new LongVectorBuilder(16);
  private final List<Group> groups = new ArrayList<>();
  private long builderBytes;

  /** {@code kept} gives the group that stands for all rows of a group, or null to rewrite them. */
  GroupWriter(
      Expiry expiry,
      long cut,
      Function<Rows, @Nullable Group> kept,
      Sizes sizes,
      BlobStore blobs,
      Runnable betweenGroups) {
    this.sizes = sizes;
    this.expiry = expiry;
    this.simpleRows = new SimpleRows(expiry);
    this.kept = kept;
    this.betweenGroups = betweenGroups;
    // Stored states take in the lapses between versions, and leave every later expiry to reads.
    Visibility atCut =
        new Visibility(cut, ReadView.UNBOUNDED, Visibility.BEFORE_EXPIRY, expiry.lifetimes());
    this.reader = new SliceReader(expiry.columns(), atCut, nanos -> {});
    Shedding.Builder shedding =
        new Shedding.Builder(expiry.definition().current().version(), expiry.nowMillis());
    this.builder = new GroupBuilder(expiry.columns(), sizes.groupBytes(), shedding, blobs);
    this.history = new RowHistory(expiry, cut, sizes, blobs, builder);
  }

  /** Writes the rows of the sources, and returns their groups in key order. */
  List<Group> write(List<RowSource> sources) {
    return write(sources, kept);
  }

  /** The same for one group, which is not to be kept. */
  List<Group> rewrite(Rows all) {
    return write(List.of(RowSource.of(all)), rows -> null);
  }

  private List<Group> write(List<RowSource> sources, Function<Rows, @Nullable Group> standIns) {
    groups.clear();
    hashes.truncate(0);
    Merger merger = new Merger(sources, false, 0);
    for (Slice slice = merger.next(Batch.MAX_ROWS);
        slice != null;
        slice = merger.next(Batch.MAX_ROWS)) {
      Rows first = slice.parts().get(0);
      if (!(first.block() instanceof Group group)
          || first.count() < group.rowCount()
          || slice.size() > first.count()) {
        add(slice);
        continue;
      }
      Group standIn = standIns.apply(first);
      if (standIn != null) {
        keep(standIn);
      } else if (!simpleRows.drops(group, first)) {
        add(slice);
      }
    }
    endGroup();
    return List.copyOf(groups);
  }

  /** Of the keys in the groups last written, in order. */
  long[] hashes() {
    return hashes.vector().values();
  }

  private void keep(Group group) {
    endGroup();
    groups.add(group);
    BytesVector keys = group.keys();
    for (int row = 0; row < group.rowCount(); row++) {
      addHash(keys, row);
    }
  }

  private void addHash(BytesVector keys, int row) {
    hashes.append(KeySearch.hash(keys, row));
  }

  /** A part of a slice, with what is read of it for every row. */
  private record Source(
      Rows rows, int firstPosition, BytesVector keys, Block.Versions versions, Patch patch) {}

  private void add(Slice slice) {
    Batch values = reader.readAll(slice);
    int[] rowBytes = rowBytes(values);
    Source[] sources = sourcesByPosition(slice);
    int[] added = new int[slice.size()];
    int addedCount = 0;
    for (int index = 0; index < slice.size(); index++) {
      int position = slice.position(index);
      if (addRow(sources[position], position)) {
        added[addedCount++] = position;
        builderBytes += rowBytes[position];
      }
      if (builder.rowCount() == sizes.groupRows() || builderBytes >= sizes.groupBytes()) {
        builder.addValues(values.select(added, addedCount));
        addedCount = 0;
        endGroup();
      }
    }
    builder.addValues(values.select(added, addedCount));
  }

  private static Source[] sourcesByPosition(Slice slice) {
    Source[] sources = new Source[slice.size()];
    int position = 0;
    for (Rows part : slice.parts()) {
      Rows held = HeldGroup.hold(part);
      Block block = held.block();
      Source source = new Source(held, position, block.keys(), block.versions(), block.patches());
      Arrays.fill(sources, position, position + part.count(), source);
      position += part.count();
    }
    return sources;
  }

  /** Counts text and binary only: numbers cannot make a group large unless it has many columns. */
  private static int[] rowBytes(Batch values) {
    int[] bytes = new int[values.size()];
    Arrays.fill(bytes, values.width());
    for (int column = 0; column < values.width(); column++) {
      if (values.column(column) instanceof BytesVector vector) {
        for (int position = 0; position < bytes.length; position++) {
          bytes[position] +=
              vector.isNull(position) ? 0 : vector.end(position) - vector.start(position);
        }
      }
    }
    return bytes;
  }

  private boolean addRow(Source source, int position) {
    int row = source.rows.row(position - source.firstPosition);
    int[] columnsSet = source.versions.columnsSet(row);
    boolean simple =
        columnsSet != null && !source.rows.changes().touches(row) && !source.patch.touches(row);
    boolean kept = simple
        ? addUpsert(source, row, requireNonNull(columnsSet))
        : history.addKept(source.rows, row);
    if (kept) {
      addHash(source.keys, row);
    }
    return kept;
  }

  private boolean addUpsert(Source source, int row, int[] columnsSet) {
    long timestamp = source.versions.timestamp(row);
    long commit = source.versions.commit(row);
    if (expiry.lifetimes().areSet()) {
      long due = simpleRows.due(timestamp, commit, columnsSet);
      if (due <= expiry.nowMillis()) {
        return !simpleRows.drops(timestamp, commit) && history.addKept(source.rows, row);
      }
      builder.shedding().addRow(due);
    }
    builder.addRow(source.keys, row, timestamp, commit, columnsSet);
    return true;
  }

  private void endGroup() {
    if (builder.rowCount() > 0) {
      groups.add(builder.build());
      betweenGroups.run();
    }
    builderBytes = 0;
  }
}
