package io.bennu.engine.cell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.cell.ByteKeys;
import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.cell.StoredCells;
import io.bennu.api.error.BennuException;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.catalog.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks up one qualifier, or its write time, for the rows of batches. One thread at a time. */
final class DynamicColumn {
  /** Fewer rows are looked up one by one. */
  private static final int MIN_RANGE_ROWS = 16;

  /** Looking one cell up takes about as long as passing over this many. */
  private static final int STEPS_PER_LOOKUP = 16;

  private final Reading reading;
  private final @Nullable Companion companion;
  private final Column column;
  private final Key qualifier;
  private final StoredCells.Reader reader;
  private final VectorBuilder found;
  private final Map<Integer, BennuException> failures = new HashMap<>();

  DynamicColumn(Reading reading, Table table, Column column) {
    this.reading = reading;
    this.companion = Companion.of(table, column.family());
    this.column = column;
    this.qualifier = ByteKeys.of(column.name().getBytes(UTF_8));
    this.reader = new StoredCells.Reader(table.name(), column);
    this.found = VectorBuilder.of(column.type(), 4);
  }

  /** A value for each of the row keys. It is valid until the next call. */
  VectorBuilder read(BytesVector rows, int count, boolean ascending) {
    found.truncate(0);
    failures.clear();
    if (companion != null && ascending && count >= MIN_RANGE_ROWS) {
      readRange(rows, count);
    }
    if (companion != null && found.size() < count) {
      readEach(rows, count);
    }
    fillTo(count);
    return found;
  }

  /** By row, the values of the last read that its type cannot take. They were read as NULL. */
  Map<Integer, BennuException> failures() {
    return failures;
  }

  /** Gives up once the rows turn out to be wide, or far apart. */
  private void readRange(BytesVector rows, int count) {
    KeyRange range =
        new KeyRange(KeySearch.keyAt(rows, 0), KeySearch.keyAt(rows, count - 1).afterPrefix());
    RowCursor cells = open(new KeySelection.Ranges(List.of(range), null));
    long steps = 0;
    while (found.size() < count && cells.next()) {
      int order = compare(rows, found.size(), cells);
      while (order < 0) {
        fillTo(found.size() + 1);
        order = found.size() < count ? compare(rows, found.size(), cells) : 1;
      }
      if (order == 0) {
        take(cells);
      } else if (++steps > (long) STEPS_PER_LOOKUP * (found.size() + MIN_RANGE_ROWS)) {
        return;
      }
    }
    fillTo(count);
  }

  private void readEach(BytesVector rows, int count) {
    List<Key> keys = new ArrayList<>(count - found.size());
    for (int row = found.size(); row < count; row++) {
      keys.add(KeyPrefixes.join(KeySearch.keyAt(rows, row), qualifier));
    }
    RowCursor cells = open(new KeySelection.Points(keys));
    while (cells.next()) {
      while (compare(rows, found.size(), cells) != 0) {
        fillTo(found.size() + 1);
      }
      take(cells);
    }
  }

  private RowCursor open(KeySelection keys) {
    Table table = requireNonNull(companion).table();
    List<Column> columns = CompanionCursor.valueColumns(companion);
    return new RowCursor(reading, table, reading.of(table), columns, keys, false, Batch.MAX_ROWS);
  }

  /** The key of a row's wanted cell against the cursor's. */
  private int compare(BytesVector rows, int row, RowCursor cells) {
    byte[] key = cells.keyData();
    int rowEnd = Math.min(cells.keyEnd(), cells.keyStart() + rows.end(row) - rows.start(row));
    int order = KeySearch.compare(rows, row, key, cells.keyStart(), rowEnd);
    return order != 0 ? order : qualifier.compareTo(key, rowEnd, cells.keyEnd());
  }

  private void take(RowCursor cells) {
    if (!cells.exists()) {
      fillTo(found.size() + 1);
    } else if (PseudoColumns.isWriteTime(column)) {
      ((LongVectorBuilder) found).append(cells.lastWrite());
    } else {
      long type = CompanionCursor.type(cells, requireNonNull(companion).isRaw());
      try {
        reader.append(CompanionCursor.values(cells), cells.position(), type, found);
      } catch (BennuException e) {
        failures.put(found.size(), e);
        found.appendNull();
      }
    }
  }

  private void fillTo(int count) {
    while (found.size() < count) {
      found.appendValue(column.type(), column.defaultValue());
    }
  }
}
