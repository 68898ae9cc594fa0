package io.bennu.engine.cell;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.cell.ByteKeys;
import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.cell.StoredCells;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Visibility;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Steps through some qualifiers of some rows in one companion, seen or not. */
final class CompanionCursor {
  /** The indexes of {@link RowCursor#column}. */
  private static final int VALUE = 0;

  private static final int TYPE = 1;

  /** Past this, a skip pattern finds the qualifiers in rows that were named one by one. */
  private static final int MAX_RANGES = 1 << 16;

  final RowCursor cells;
  private final Companion companion;
  private final boolean raw;
  private final @Nullable List<KeyRange> qualifiers;
  private byte[] rowData = {};
  private int rowStart;
  private int rowEnd;
  private boolean newRow;

  /** The qualifiers are ascending and disjoint, and there is at least one range of them. */
  CompanionCursor(
      Reading reading,
      Companion companion,
      Visibility visibility,
      KeySelection rows,
      List<KeyRange> qualifiers,
      boolean reverse,
      long cellGoal) {
    this.companion = companion;
    this.raw = companion.isRaw();
    boolean all = qualifiers.get(0).equals(KeyRange.ALL);
    KeySelection keys = all ? null : exactly(rows, qualifiers);
    this.qualifiers = all || keys != null ? null : qualifiers;
    if (keys == null) {
      keys = new KeySelection.Ranges(KeyPrefixes.ranges(rows), all ? null : this::nextWanted);
    }
    this.cells = new RowCursor(
        reading, companion.table(), visibility, valueColumns(companion), keys, reverse, cellGoal);
  }

  /** Over every cell of some rows. */
  CompanionCursor(Reading reading, Companion companion, Visibility visibility, KeySelection rows) {
    this(reading, companion, visibility, rows, List.of(KeyRange.ALL), false, Batch.MAX_ROWS);
  }

  static List<Column> valueColumns(Companion companion) {
    List<Column> columns = companion.columns();
    return columns.subList(companion.rowParts() + 1, columns.size());
  }

  /** Null unless the rows are named one by one. */
  private static @Nullable KeySelection exactly(KeySelection rows, List<KeyRange> qualifiers) {
    if (!(rows instanceof KeySelection.Points points)
        || (long) points.keys().size() * qualifiers.size() > MAX_RANGES) {
      return null;
    }
    List<KeyRange> ranges = new ArrayList<>();
    for (Key row : points.keys()) {
      qualifiers.forEach(range -> ranges.add(KeyPrefixes.behind(row, range)));
    }
    return ByteKeys.select(ranges);
  }

  private @Nullable KeyRange nextWanted(Key cell) {
    byte[] key = cell.bytes();
    int end = companion.rowEnd(key, 0);
    Key row = Key.copyOf(key, 0, end);
    List<KeyRange> ranges = requireNonNull(qualifiers);
    int index = KeySearch.endingAfter(ranges, key, end, key.length);
    if (index < ranges.size()) {
      return KeyPrefixes.behind(row, ranges.get(index));
    }
    // The next row is not known, so this range holds nothing and has the scan ask again there.
    Key after = row.afterPrefix();
    return after.isMax()
        ? null
        : new KeyRange(after, KeyPrefixes.join(after, Key.wrap(new byte[1])));
  }

  boolean next() {
    newRow = false;
    while (cells.next()) {
      byte[] key = cells.keyData();
      int start = cells.keyStart();
      int end = start + rowEnd - rowStart;
      if (start == end
          || end > cells.keyEnd()
          || !Arrays.equals(key, start, end, rowData, rowStart, rowEnd)) {
        end = companion.rowEnd(key, start);
        newRow = true;
      }
      rowData = key;
      rowStart = start;
      rowEnd = end;
      if (qualifiers == null || KeyPrefixes.holds(qualifiers, key, end, cells.keyEnd())) {
        return true;
      }
    }
    return false;
  }

  /** False if the cell is in the same row as the one before. */
  boolean startsRow() {
    return newRow;
  }

  /** Holds the row's key up to {@link #rowEnd}, and the qualifier's from there. */
  byte[] data() {
    return rowData;
  }

  int rowStart() {
    return rowStart;
  }

  int rowEnd() {
    return rowEnd;
  }

  int compareRow(byte[] key, int from, int to) {
    return Bytes.compare(rowData, rowStart, rowEnd, key, from, to);
  }

  Key row() {
    return Key.copyOf(rowData, rowStart, rowEnd);
  }

  byte[] qualifier() {
    ByteWriter out = new ByteWriter(cells.keyEnd() - rowEnd);
    ByteKeys.decode(rowData, rowEnd, out);
    return out.toArray();
  }

  /** Holds the stored value of a cell that exists, at the cursor's position. */
  static BytesVector values(RowCursor cells) {
    return (BytesVector) cells.column(VALUE);
  }

  static long type(RowCursor cells, boolean raw) {
    return raw ? StoredCells.UNTYPED : ((LongVector) cells.column(TYPE)).values()[cells.position()];
  }

  long type() {
    return type(cells, raw);
  }
}
