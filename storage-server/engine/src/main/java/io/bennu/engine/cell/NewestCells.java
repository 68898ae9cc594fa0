package io.bennu.engine.cell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.CellScan;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.scan.ScanContext;
import io.bennu.engine.scan.Scans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The newest version of every cell in some families of a raw table, by ascending row. That is a
 * plain scan of each companion, so with one family its vectors pass through untouched, and with
 * several they are copied a row at a time. The columns are those of a {@link CellScan}.
 */
final class NewestCells implements TableScan.PieceReader {
  private static final int ROW = 0;
  private static final int FAMILY = 1;
  private static final int QUALIFIER = 2;
  private static final int TIMESTAMP = 3;
  private static final int VALUE = 4;
  private static final int WIDTH = 5;

  private static final int MAX_BYTES = 1 << 20;

  /** The code of the family's name at every position. */
  private static final int[] ZEROS = new int[Batch.MAX_ROWS];

  private final Reading reading;

  /** Those with cells left, by name. */
  private final List<Family> families = new ArrayList<>(2);

  private final BytesVectorBuilder names = new BytesVectorBuilder(2);
  private final BytesVectorBuilder rows = new BytesVectorBuilder(1);
  private final BytesVectorBuilder qualifiers = new BytesVectorBuilder(1);
  private final BytesVectorBuilder values = new BytesVectorBuilder(1);
  private final long[] timestamps = new long[Batch.MAX_ROWS];
  private final int[] qualifierCodes = new int[Batch.MAX_ROWS];
  private final int[] rowCodes = new int[Batch.MAX_ROWS];
  private final int[] familyCodes = new int[Batch.MAX_ROWS];
  private final int[] positions = new int[Batch.MAX_ROWS];
  private final ByteWriter lastRow = new ByteWriter(64);
  private long rowsLeft;

  /** One companion's batches, and how many cells of the latest have been taken. */
  private static final class Family {
    private final TableScan scan;
    private final TableScan.PieceReader reader;
    private final Vector name;
    private final int code;
    private int nextPiece;
    private @Nullable Batch cells;
    private @Nullable BytesVector rows;
    private int taken;

    /** For each entry of its qualifiers' dictionary, one more than the merged batch's code. */
    private int[] mergedCodes = {};

    Family(byte[] text, int code, TableScan scan) {
      this.code = code;
      this.name = new BytesVector(text, new int[] {0, text.length}, 1, ZEROS, null);
      this.scan = scan;
      this.reader = scan.newReader();
    }

    /** Returns false if no cell is left. */
    boolean fill() {
      while (cells == null || taken == cells.rowCount()) {
        taken = 0;
        cells = cells == null ? null : reader.next();
        if (cells == null) {
          if (nextPiece == scan.pieceCount()) {
            return false;
          }
          reader.open(nextPiece++);
          cells = reader.next();
        }
        rows = cells == null ? null : (BytesVector) cells.column(ROW);
      }
      return true;
    }

    Batch cells() {
      return requireNonNull(cells);
    }

    Vector column(int index) {
      return index == FAMILY ? name : cells().column(index == ROW ? ROW : index - 1);
    }

    /** The row of the cell so far ahead, against a key. */
    int compareRow(int ahead, byte[] key, int from, int to) {
      BytesVector rows = requireNonNull(this.rows);
      int position = cells().position(taken + ahead);
      return Bytes.compare(rows.data(), rows.start(position), rows.end(position), key, from, to);
    }

    void copyRow(int ahead, ByteWriter out) {
      BytesVector rows = requireNonNull(this.rows);
      int position = cells().position(taken + ahead);
      out.truncate(0);
      out.put(rows.data(), rows.start(position), rows.end(position));
    }

    boolean precedes(Family other) {
      BytesVector rows = requireNonNull(other.rows);
      int position = other.cells().position(other.taken);
      return compareRow(0, rows.data(), rows.start(position), rows.end(position)) < 0;
    }
  }

  NewestCells(Reading reading, Table table, CellScan scan, KeySelection keys, long cellGoal) {
    this.reading = reading;
    this.rowsLeft = scan.rowLimit();
    for (String name : CellWalk.inOrder(table.companions().keySet())) {
      if (!scan.filter().qualifiers(name).isEmpty()) {
        Companion companion = requireNonNull(Companion.of(table, name));
        List<Column> own = companion.columns();
        List<Column> columns =
            List.of(own.get(0), own.get(1), PseudoColumns.ROW_TIMESTAMP, companion.value());
        Table cells = companion.table();
        ScanContext context = reading.context(cells, reading.of(cells), columns, false, cellGoal);
        byte[] text = name.getBytes(UTF_8);
        families.add(new Family(text, names.size(), Scans.start(context, keys)));
        names.append(text, 0, text.length);
      }
    }
  }

  static boolean serves(TableSchema table, CellScan scan, KeySelection keys) {
    CellFilter filter = scan.filter();
    return keys instanceof KeySelection.Ranges
        && table.options().raw()
        && !scan.reverse()
        && filter.versions() == 1
        && filter.qualifierPattern() == null
        && filter.minTimestamp() <= 0
        && filter.maxTimestamp() == Long.MAX_VALUE
        && filter.columns().stream().allMatch(some -> some.qualifiers().equals(KeyRange.ALL));
  }

  @Override
  public void open(int piece) {}

  @Override
  public @Nullable Batch next() {
    reading.checkCancelled();
    families.removeIf(family -> !family.fill());
    if (families.isEmpty()) {
      return null;
    }
    Batch batch = families.size() == 1 ? passOn(families.get(0)) : merge();
    return batch.rowCount() == 0 ? null : batch;
  }

  private Batch passOn(Family family) {
    Batch cells = family.cells();
    int count = cells.rowCount() - family.taken;
    for (int ahead = 0; rowsLeft != CellScan.ALL_ROWS && ahead < count; ahead++) {
      count = admits(family, ahead) ? count : ahead;
    }
    Batch all = Batch.lazy(WIDTH, cells.size(), family::column);
    boolean whole = count == cells.rowCount();
    int[] selection = take(family, count);
    return all.select(whole ? cells.selection() : selection, count);
  }

  /** Counts the cell's row against the limit if it is new. */
  private boolean admits(Family family, int ahead) {
    if (family.compareRow(ahead, lastRow.array(), 0, lastRow.size()) == 0) {
      return true;
    } else if (rowsLeft <= 0) {
      return false;
    }
    rowsLeft -= rowsLeft == CellScan.ALL_ROWS ? 0 : 1;
    family.copyRow(ahead, lastRow);
    return true;
  }

  private int[] take(Family family, int count) {
    for (int i = 0; i < count; i++) {
      positions[i] = family.cells().position(family.taken++);
    }
    return positions;
  }

  /** It stops when a family's batch is used up, as the next may go on with the same row. */
  private Batch merge() {
    rows.truncate(0);
    qualifiers.truncate(0);
    values.truncate(0);
    for (Family family : families) {
      int entries = ((BytesVector) family.column(QUALIFIER)).entryCount();
      family.mergedCodes = new int[entries <= Batch.MAX_ROWS ? entries : 0];
    }
    int size = 0;
    while (size < Batch.MAX_ROWS && values.nextValue().size() < MAX_BYTES) {
      Family first = families.get(0);
      for (int i = 1; i < families.size(); i++) {
        first = families.get(i).precedes(first) ? families.get(i) : first;
      }
      if (!admits(first, 0)) {
        break;
      }
      int left = first.cells().rowCount() - first.taken;
      int count = 1;
      while (count < Math.min(left, Batch.MAX_ROWS - size)
          && first.compareRow(count, lastRow.array(), 0, lastRow.size()) == 0) {
        count++;
      }
      rows.append(lastRow.array(), 0, lastRow.size());
      Arrays.fill(rowCodes, size, size + count, rows.size() - 1);
      Arrays.fill(familyCodes, size, size + count, first.code);
      copy(first, count, size);
      size += count;
      if (count == left) {
        break;
      }
    }
    Vector[] vectors = {
      coded(rows, rowCodes),
      coded(names, familyCodes),
      coded(qualifiers, qualifierCodes),
      new LongVector(timestamps, null),
      values.vector()
    };
    return new Batch(vectors, size);
  }

  /** Qualifiers stay coded, so one that repeats is copied, sent and made an object only once. */
  private void copy(Family family, int count, int to) {
    BytesVector names = (BytesVector) family.column(QUALIFIER);
    long[] times = ((LongVector) family.column(TIMESTAMP)).values();
    int[] known = family.mergedCodes;
    int[] taken = take(family, count);
    for (int i = 0; i < count; i++) {
      int entry = names.entry(taken[i]);
      int code = entry < known.length ? known[entry] : 0;
      if (code == 0) {
        qualifiers.append(names, taken[i]);
        code = qualifiers.size();
        if (entry < known.length) {
          known[entry] = code;
        }
      }
      qualifierCodes[to + i] = code - 1;
      timestamps[to + i] = times[taken[i]];
    }
    values.append(family.column(VALUE), taken, count);
  }

  private static Vector coded(BytesVectorBuilder entries, int[] codes) {
    BytesVector all = entries.vector();
    return new BytesVector(all.data(), all.offsets(), all.entryCount(), codes, null);
  }
}
