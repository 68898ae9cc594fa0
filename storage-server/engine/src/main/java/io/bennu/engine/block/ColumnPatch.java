package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.Bytes;
import io.bennu.api.type.StoredForm;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Overwrites values of a vector that was read into a {@link ColumnBuffer}. */
final class ColumnPatch {
  private static final int MAX_GUESSED_BYTES = 64 << 10;

  private final Column column;
  private final Vector stored;
  private final ColumnBuffer buffer;
  private final int count;
  private boolean @Nullable [] nulls;
  private @Nullable BytesVectorBuilder entries;
  private @Nullable KnownEntries known;

  ColumnPatch(Column column, Vector stored, int count, ColumnBuffer buffer) {
    this.column = column;
    this.stored = stored;
    this.buffer = buffer;
    this.count = count;
    this.nulls = stored.nulls();
  }

  /** Applies a stretch of changes in their order, to values that are those from a row on. */
  void replay(ChangeList list, int first, int end, int firstRow, long commit) {
    byte[] data = list.data();
    int likely = 0;
    for (int change = first; change < end; change++) {
      int start = list.start(change);
      int index = list.row(change) - firstRow;
      if (index < 0 || index >= count || !Change.isCommittedBy(data, start, commit)) {
        continue;
      }
      int cell = Change.findCell(data, start, column.id(), likely);
      if (cell >= 0) {
        set(index, data, start, cell);
        likely = cell;
      } else if (Change.isDelete(data, start)) {
        setDefault(index);
      }
    }
  }

  /** Gives the default to those of the rows whose stored state is deleted. */
  void resetDeleted(Rows rows) {
    for (int index = 0; !rows.block().allLive() && index < count; index++) {
      if (!rows.block().isLive(rows.row(index))) {
        setDefault(index);
      }
    }
  }

  /** Takes the value from a cell of a change. */
  void set(int index, byte[] data, int change, int cell) {
    if (Change.isNull(data, change, cell)) {
      setNull(index);
    } else if (stored instanceof LongVector) {
      setLong(index, Bytes.getLong(data, Change.valueStart(data, change, cell)));
    } else {
      setBytes(
          index, data, Change.valueStart(data, change, cell), Change.valueEnd(data, change, cell));
    }
  }

  /** Takes the first values of a vector of the same type, each for one of the indexes. */
  void setAll(int[] indexes, Vector source, int sourceCount) {
    if (source instanceof LongVector longs) {
      long[] from = longs.values();
      long[] values = ((LongVector) stored).values();
      for (int i = 0; i < sourceCount; i++) {
        values[indexes[i]] = from[i];
      }
    } else if (sourceCount > 0) {
      BytesVector bytes = (BytesVector) source;
      int first = ownEntries().size();
      boolean byCode = appendEntries(bytes, sourceCount, ownEntries());
      int[] codes = buffer.ints(count);
      for (int i = 0; i < sourceCount; i++) {
        codes[indexes[i]] = first + (byCode ? bytes.entry(i) : i);
      }
    }
    for (int i = 0; (nulls != null || source.nulls() != null) && i < sourceCount; i++) {
      if (source.isNull(i)) {
        setNull(indexes[i]);
      } else {
        clearNull(indexes[i]);
      }
    }
  }

  void setDefault(int index) {
    Object value = column.defaultValue();
    if (value == null) {
      setNull(index);
    } else if (stored instanceof LongVector) {
      setLong(index, StoredForm.toLong(column.type(), value));
    } else {
      byte[] bytes = StoredForm.toBytes(column.type(), value);
      setBytes(index, bytes, 0, bytes.length);
    }
  }

  private void setNull(int index) {
    if (nulls == null) {
      nulls = buffer.nulls(count);
      Arrays.fill(nulls, 0, count, false);
    }
    nulls[index] = true;
  }

  private void setLong(int index, long value) {
    ((LongVector) stored).values()[index] = value;
    clearNull(index);
  }

  private void setBytes(int index, byte[] data, int from, int to) {
    BytesVectorBuilder own = ownEntries();
    // Operators work once for each entry, so it pays to look for one that is there already.
    if (own.size() < KnownEntries.MAX_ENTRIES && count > 2 * KnownEntries.MAX_ENTRIES) {
      known = known == null ? new KnownEntries(own) : known;
      buffer.ints(count)[index] = known.entryOf(data, from, to);
    } else {
      buffer.ints(count)[index] = own.size();
      own.append(data, from, to);
    }
    clearNull(index);
  }

  private void clearNull(int index) {
    if (nulls != null) {
      nulls[index] = false;
    }
  }

  /**
   * The stored entries belong to the block, so new ones go after a copy. A dictionary stays one.
   */
  private BytesVectorBuilder ownEntries() {
    if (entries == null) {
      entries = buffer.emptyEntries();
      BytesVector vector = (BytesVector) stored;
      // Room for as much again, where growing would copy it all several times.
      long likelyBytes = 2L * count * (vector.end(0) - vector.start(0));
      entries.nextValue().reserve((int) Math.min(likelyBytes, MAX_GUESSED_BYTES));
      entries.truncate(0);
      if (!appendEntries(vector, count, entries) || vector.codes() == null) {
        int[] codes = buffer.ints(count);
        for (int i = 0; i < count; i++) {
          codes[i] = i;
        }
      }
    }
    return entries;
  }

  /**
   * Copies what the first positions of a vector need. Returns true if that is its entries as they
   * are numbered, and false if it is one entry for each position.
   */
  private static boolean appendEntries(BytesVector vector, int positions, BytesVectorBuilder out) {
    int entryCount = vector.codes() == null ? positions : vector.entryCount();
    if (entryCount > 2 * positions) {
      out.append(vector, null, positions);
      return false;
    }
    out.append(
        new BytesVector(vector.data(), vector.offsets(), entryCount, null, null), null, entryCount);
    return true;
  }

  Vector vector() {
    if (stored instanceof LongVector longs) {
      // Numbers that nothing has overwritten stay packed.
      return longs.packed() != null && (nulls == null || longs.nulls() != null)
          ? longs
          : new LongVector(longs.values(), nulls);
    }
    BytesVector source = entries == null ? (BytesVector) stored : entries.vector();
    int[] codes = entries == null ? source.codes() : buffer.ints(count);
    return new BytesVector(source.data(), source.offsets(), source.entryCount(), codes, nulls);
  }
}
