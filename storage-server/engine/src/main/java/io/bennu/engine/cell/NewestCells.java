package io.bennu.engine.cell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.CellScan;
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
  private static final int FAMILY = 1;
  private static final int WIDTH = 5;
  private static final int MAX_BYTES = 1 << 20;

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
  private long rowsLeft;

  /** One companion, and the columns of its batch while that is merged. */
  private static final class Family {
    private static final BytesVector NONE = new BytesVectorBuilder(0).vector();

    private final int code;
    private final FamilyScan scan;
    private BytesVector qualifiers = NONE;
    private BytesVector values = NONE;
    private long[] timestamps = {};

    /** For each entry of its qualifiers' dictionary, one more than the merged batch's code. */
    private int[] mergedCodes = {};

    Family(int code, FamilyScan scan) {
      this.code = code;
      this.scan = scan;
    }

    void startMerge() {
      Batch cells = scan.cells();
      qualifiers = (BytesVector) cells.column(FamilyScan.QUALIFIER);
      values = (BytesVector) cells.column(FamilyScan.VALUE);
      timestamps = ((LongVector) cells.column(FamilyScan.TIMESTAMP)).values();
      int entries = qualifiers.entryCount();
      mergedCodes = new int[entries <= Batch.MAX_ROWS ? entries : 0];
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
        families.add(new Family(names.size(), new FamilyScan(Scans.start(context, keys))));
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
    families.removeIf(family -> !family.scan.fill());
    if (families.isEmpty()) {
      return null;
    }
    Batch batch = families.size() == 1 ? passOn(families.get(0)) : merge();
    return batch.rowCount() == 0 ? null : batch;
  }

  private Batch passOn(Family family) {
    FamilyScan scan = family.scan;
    Batch cells = scan.cells();
    Arrays.fill(familyCodes, 0, cells.size(), family.code);
    Vector name = coded(names, familyCodes);
    keepLastRow();
    int count = 0;
    while (scan.left() > 0 && admits(scan)) {
      int some = rowsLeft == CellScan.ALL_ROWS ? scan.left() : scan.cellsInRow(scan.left());
      for (int ahead = 0; ahead < some; ahead++) {
        positions[count++] = scan.position(ahead);
      }
      scan.skip(some);
    }
    Batch all = Batch.lazy(
        WIDTH,
        cells.size(),
        index -> index == FAMILY ? name : cells.column(Math.max(0, index - 1)));
    return all.select(count == cells.rowCount() ? cells.selection() : positions, count);
  }

  /** A row may go on in the next batch, and must not count against the limit twice. */
  private void keepLastRow() {
    BytesVector all = rows.vector();
    int last = rows.size() - 1;
    if (last > 0) {
      byte[] key = Arrays.copyOfRange(all.data(), all.start(last), all.end(last));
      rows.truncate(0);
      rows.append(key, 0, key.length);
    }
  }

  /**
   * Makes the row of the scan's next cell the last of {@link #rows}, unless it is past the limit.
   */
  private boolean admits(FamilyScan scan) {
    BytesVector all = rows.vector();
    int last = rows.size() - 1;
    return (last >= 0 && scan.compareRow(all.data(), all.start(last), all.end(last)) == 0)
        || admitsNew(scan);
  }

  private boolean admitsNew(FamilyScan scan) {
    if (rowsLeft <= 0) {
      return false;
    }
    rowsLeft -= rowsLeft == CellScan.ALL_ROWS ? 0 : 1;
    scan.appendRow(rows);
    return true;
  }

  /** It stops when a family's batch is used up, as the next may go on with the same row. */
  private Batch merge() {
    keepLastRow();
    qualifiers.truncate(0);
    values.truncate(0);
    families.forEach(Family::startMerge);
    Family[] inRow = new Family[families.size()];
    int size = 0;
    for (boolean more = true; more; ) {
      int count = findNextRow(inRow);
      more = size == 0 ? admits(inRow[0].scan) : admitsNew(inRow[0].scan);
      for (int i = 0; more && i < count; i++) {
        size += copyRow(inRow[i], size);
        more = inRow[i].scan.left() > 0
            && size < Batch.MAX_ROWS
            && values.nextValue().size() < MAX_BYTES;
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

  /** Lists the families whose next cell is in the least row, and returns how many they are. */
  private int findNextRow(Family[] found) {
    found[0] = families.get(0);
    int count = 1;
    for (int i = 1; i < found.length; i++) {
      Family family = families.get(i);
      int order = family.scan.compareRow(found[0].scan);
      if (order <= 0) {
        count = order < 0 ? 0 : count;
        found[count++] = family;
      }
    }
    return count;
  }

  /** Takes as many cells of the family's row as the batch has room for, and returns how many. */
  private int copyRow(Family family, int to) {
    FamilyScan scan = family.scan;
    int count = scan.cellsInRow(Batch.MAX_ROWS - to);
    for (int ahead = 0; ahead < count; ahead++) {
      int position = scan.position(ahead);
      rowCodes[to + ahead] = rows.size() - 1;
      familyCodes[to + ahead] = family.code;
      qualifierCodes[to + ahead] = qualifierCode(family, position);
      timestamps[to + ahead] = family.timestamps[position];
      values.append(family.values, position);
    }
    scan.skip(count);
    return count;
  }

  /** Qualifiers stay coded, so one that repeats is copied, sent and made an object only once. */
  private int qualifierCode(Family family, int position) {
    int[] known = family.mergedCodes;
    int entry = family.qualifiers.entry(position);
    if (entry < known.length && known[entry] != 0) {
      return known[entry] - 1;
    }
    qualifiers.append(family.qualifiers, position);
    if (entry < known.length) {
      known[entry] = qualifiers.size();
    }
    return qualifiers.size() - 1;
  }

  /** The vector whose position {@code p} holds entry {@code codes[p]}. */
  static Vector coded(BytesVectorBuilder entries, int[] codes) {
    BytesVector all = entries.vector();
    return new BytesVector(all.data(), all.offsets(), all.entryCount(), codes, null);
  }
}
