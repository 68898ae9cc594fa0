package io.bennu.engine.tablet;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyClock;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.engine.block.Change;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Stamp;
import io.bennu.exec.constraint.RowWrite;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A {@link Write} with its columns looked up and its keys encoded. */
public final class KeyedWrite implements RowWrite {
  private final Write.Kind kind;
  private final List<Column> columns;
  private final Batch rows;
  private final BytesVector keys;
  private final long[] hashes;
  private boolean erases;
  private final @Nullable KeyClock clock;
  private final int timestampPart;
  private final long @Nullable [] chosenTimestamps;

  /** The ids of the columns outside the key, ascending, and the index of each in the batch. */
  private final int[] columnsSet;

  private final int[] columnIndexes;
  private @Nullable BitSet repeats;

  /** Refuses a row whose key is not valid. */
  public KeyedWrite(RowKeys rowKeys, Write.Kind kind, List<Column> columns, Batch rows) {
    this(rowKeys, kind, columns, rows, null);
  }

  /**
   * Rows that carry their own timestamps. Those neither move the clock nor are held against it or
   * the horizon. Once a row may have been dated ahead of the clock, every write to it must come
   * through here.
   *
   * @param chosenTimestamps for each row any number from 0 up, or {@link Commit#CLOCK} for the
   *     commit's. A ROW_TIMESTAMP key dates its row whatever is given.
   */
  public KeyedWrite(
      RowKeys rowKeys,
      Write.Kind kind,
      List<Column> columns,
      Batch rows,
      long @Nullable [] chosenTimestamps) {
    this.timestampPart = rowKeys.timestampPart();
    this.clock = rowKeys.clock();
    this.chosenTimestamps = clock == null ? chosenTimestamps : null;
    this.kind = kind;
    this.columns = columns;
    this.rows = rows;
    this.keys = rowKeys.encode(rows);
    this.hashes = new long[rows.size()];
    for (int row = 0; row < hashes.length; row++) {
      hashes[row] = KeySearch.hash(keys, row);
    }
    int keyParts = rowKeys.codec().partCount();
    long[] idsAndIndexes = new long[columns.size() - keyParts];
    for (int i = keyParts; i < columns.size(); i++) {
      idsAndIndexes[i - keyParts] = (long) columns.get(i).id() << 32 | i;
    }
    Arrays.sort(idsAndIndexes);
    this.columnsSet = new int[idsAndIndexes.length];
    this.columnIndexes = new int[idsAndIndexes.length];
    for (int i = 0; i < idsAndIndexes.length; i++) {
      columnsSet[i] = (int) (idsAndIndexes[i] >> 32);
      columnIndexes[i] = (int) idsAndIndexes[i];
    }
  }

  @Override
  public Write.Kind kind() {
    return kind;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public Batch rows() {
    return rows;
  }

  @Override
  public BytesVector keys() {
    return keys;
  }

  /** A copy of each row's stored key, in the order of the rows. */
  public List<Key> keyList() {
    return IntStream.range(0, rows.size())
        .mapToObj(row -> KeySearch.keyAt(keys, row))
        .toList();
  }

  /** The timestamp of a row's new version, in a commit with this stamp. */
  public long timestamp(int row, Stamp stamp) {
    if (clock != null) {
      return clock.timestamp(rows.column(timestampPart), row);
    }
    return chosenTimestamps == null || chosenTimestamps[row] == Commit.CLOCK
        ? stamp.timestamp()
        : chosenTimestamps[row];
  }

  /** Whether its rows are dated by their keys, or one by one. */
  public boolean isSelfDated() {
    return clock != null || chosenTimestamps != null;
  }

  /** Whether its keys may have had other timestamps, under an older JVM's zone rules. */
  boolean mayBeRedated() {
    return clock != null && clock.hasRevisableRules();
  }

  /** As given to the constructor, unless the keys date the rows. To read only. */
  public long @Nullable [] chosenTimestamps() {
    return chosenTimestamps;
  }

  /** Notes that the row's commit had written its key before. */
  void markRepeat(int row) {
    repeats = repeats == null ? new BitSet() : repeats;
    repeats.set(row);
  }

  /** Once it is applied, the first such row from this one on; the row count if there is none. */
  public int nextRepeat(int from) {
    int row = repeats == null ? -1 : repeats.nextSetBit(from);
    return row < 0 ? rows.size() : row;
  }

  /** Makes each of its deletes a {@link Change#makeErase erase}. Call it before it is applied. */
  public KeyedWrite erasing() {
    erases = true;
    return this;
  }

  public boolean erases() {
    return erases;
  }

  public long hash(int row) {
    return hashes[row];
  }

  /** The ids of the columns outside the key, ascending. To read only. */
  public int[] columnsSet() {
    return columnsSet;
  }

  /** The values of one of the {@link #columnsSet}, by its place among them. */
  public Vector valuesSet(int cell) {
    return rows.column(columnIndexes[cell]);
  }

  /** Replaces the writer's contents with a row as a {@link Change}. */
  void writeChange(int row, Stamp stamp, ByteWriter out) {
    Change.begin(out, stamp, kind == Write.Kind.DELETE, columnsSet.length);
    for (int cell = 0; cell < columnsSet.length; cell++) {
      Change.putCell(out, cell, columnsSet[cell], valuesSet(cell), row);
    }
    if (erases) {
      Change.makeErase(out);
    }
  }
}
