package io.bennu.engine.cell;

import static java.util.Objects.requireNonNull;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.engine.block.Block;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.scan.Slice;
import io.bennu.engine.scan.SliceWalk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the stored rows of one table, also those that the read does not see. It reads a
 * column only when asked for it. One thread at a time.
 */
final class RowCursor {
  /** The rows that the current slice has from one block. */
  private final class Part {
    final Rows rows;
    final int offset;
    final BytesVector keys;
    final @Nullable Vector[] vectors = new Vector[columns.size()];
    private @Nullable ResolvedRows resolved;
    private @Nullable VersionFinder finder;
    private Block.@Nullable Versions versions;

    Part(Rows rows, int offset) {
      this.rows = rows;
      this.offset = offset;
      this.keys = rows.keys();
    }

    ResolvedRows resolved() {
      if (resolved == null) {
        resolved = new ResolvedRows(rows, visibility);
        slices.charge(resolved.steps());
      }
      return resolved;
    }

    VersionFinder finder() {
      if (finder == null) {
        finder = new VersionFinder(rows, visibility);
      }
      return finder;
    }

    Block.Versions versions() {
      if (versions == null) {
        versions = rows.block().versions();
      }
      return versions;
    }
  }

  private final Reading reading;
  private final Visibility visibility;
  private final List<Column> columns;
  private final int saltBytes;
  private final SliceWalk slices;
  private final List<Part> parts = new ArrayList<>(2);
  private final List<ColumnBuffer> buffers = new ArrayList<>(2);
  private int buffersUsed;
  private @Nullable Slice slice;
  private int nextIndex;
  private int partIndex;
  private @Nullable Part part;
  private int position;
  private int row;

  RowCursor(
      Reading reading,
      Table table,
      Visibility visibility,
      List<Column> columns,
      KeySelection keys,
      boolean reverse,
      long rowGoal) {
    this.reading = reading;
    this.visibility = visibility;
    this.columns = columns;
    this.saltBytes = table.rowKeys().saltBytes();
    this.slices =
        new SliceWalk(reading.context(table, visibility, columns, reverse, rowGoal), keys);
  }

  /** Moves to the next row. What was read of the one before is no longer valid, except its key. */
  boolean next() {
    if ((slice == null || nextIndex == slice.size()) && !nextSlice()) {
      return false;
    }
    int inSlice = requireNonNull(slice).position(nextIndex++);
    Part holder = parts.get(partIndex);
    while (inSlice < holder.offset || inSlice >= holder.offset + holder.rows.count()) {
      partIndex += inSlice < holder.offset ? -1 : 1;
      holder = parts.get(partIndex);
    }
    part = holder;
    position = inSlice - holder.offset;
    row = holder.rows.row(position);
    return true;
  }

  private boolean nextSlice() {
    reading.checkCancelled();
    slice = slices.next();
    if (slice == null) {
      return false;
    }
    parts.clear();
    int offset = 0;
    for (Rows rows : slice.parts()) {
      parts.add(new Part(rows, offset));
      offset += rows.count();
    }
    nextIndex = 0;
    partIndex = 0;
    buffersUsed = 0;
    return true;
  }

  private Part part() {
    return requireNonNull(part);
  }

  /** The array that holds the row's key, without its salt, from {@link #keyStart} on. */
  byte[] keyData() {
    return part().keys.data();
  }

  int keyStart() {
    return part().keys.offsets()[row] + saltBytes;
  }

  int keyEnd() {
    return part().keys.offsets()[row + 1];
  }

  boolean exists() {
    boolean[] absent = part().resolved().absent();
    return absent == null || !absent[position];
  }

  /** Whether any commit has dated a version of the row, or its delete, at just this time. */
  boolean hasVersionAt(long timestamp) {
    Visibility then = new Visibility(Long.MAX_VALUE, timestamp + 1);
    return new VersionFinder(part().rows, then).isDecidedAfter(row, timestamp - 1);
  }

  /** One of its columns. The row's value is at {@link #position}. */
  Vector column(int index) {
    Part holder = part();
    Vector vector = holder.vectors[index];
    if (vector == null) {
      if (buffersUsed == buffers.size()) {
        buffers.add(new ColumnBuffer());
      }
      vector = holder.resolved().read(columns.get(index), buffers.get(buffersUsed++));
      holder.vectors[index] = vector;
    }
    return vector;
  }

  int position() {
    return position;
  }

  /** Whether a single upsert is all that the row has ever kept. */
  boolean hasOneVersion() {
    Part holder = part();
    return !holder.rows.changes().touches(row)
        && !holder.rows.block().patches().touches(row)
        && holder.versions().columnsSet(row) != null;
  }

  /** The timestamp of a row that exists. */
  long lastWrite() {
    return hasOneVersion() ? part().versions().timestamp(row) : part().finder().lastWrite(row);
  }

  /** Loads the versions that the read's commit has of the row, whatever their timestamps. */
  RowVersions load(RowVersions versions) {
    return versions.load(
        part().rows,
        row,
        new Visibility(
            visibility.commit(), ReadView.UNBOUNDED, visibility.now(), visibility.lifetimes()));
  }
}
