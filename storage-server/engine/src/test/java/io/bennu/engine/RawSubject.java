package io.bennu.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.cell.CellEdit;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.key.KeyRange;
import io.bennu.api.type.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** A raw table, whose every commit changes cells of two families in one row. */
final class RawSubject extends Subject<RawSubject.State> {
  static final TableName NAME = new TableName("", "R");

  /** The newest value of each cell, by its row, family and qualifier. */
  record State(boolean exists, Map<List<Object>, Long> cells) {}

  private static final State NONE = new State(false, Map.of());
  private static final List<String> FAMILIES = List.of("a", "b");
  private static final List<DataType> TYPES = List.of(
      DataType.VARCHAR, DataType.VARCHAR, DataType.VARCHAR, DataType.BIGINT, DataType.VARBINARY);

  RawSubject() {
    super(NONE);
  }

  @Override
  void change(Store store, Random random) {
    if (!state().exists) {
      TableOptions options = new TableOptions(0, "0", true, Retention.DEFAULT);
      attempt(
          new State(true, Map.of()),
          true,
          () -> store.define(new RawDdl.Create(NAME, false, FAMILIES, options), Commit.CLOCK));
      return;
    }
    String row = "r" + random.nextInt(3);
    Map<List<Object>, Long> cells = new HashMap<>(state().cells);
    List<CellEdit> edits = new ArrayList<>();
    if (random.nextInt(4) == 0) {
      edits.add(CellEdit.deleteRow());
      cells.keySet().removeIf(cell -> cell.get(0).equals(row));
    }
    for (String family : FAMILIES) {
      edits.add(anyEdit(row, family, cells, random));
    }
    attempt(
        new State(true, cells),
        true,
        () -> store.mutate(NAME, List.of(new RowMutation(row.getBytes(UTF_8), edits))));
  }

  /** Applies it to the cells too. */
  private static CellEdit anyEdit(
      String row, String family, Map<List<Object>, Long> cells, Random random) {
    String name = "q" + random.nextInt(2);
    byte[] qualifier = name.getBytes(UTF_8);
    List<Object> cell = List.of(row, family, name);
    long value = random.nextInt(100);
    return switch (random.nextInt(5)) {
      case 0 -> {
        cells.remove(cell);
        yield CellEdit.deleteColumn(family, qualifier);
      }
      case 1, 2 -> {
        cells.merge(cell, value, Long::sum);
        yield CellEdit.increment(family, qualifier, value);
      }
      default -> {
        cells.put(cell, value);
        byte[] bytes = ByteBuffer.allocate(Long.BYTES).putLong(value).array();
        yield CellEdit.put(family, qualifier, Commit.CLOCK, bytes);
      }
    };
  }

  @Override
  State read(Store store) {
    if (store.table(NAME, ReadView.UNBOUNDED).isEmpty()) {
      return NONE;
    }
    CellFilter newest = new CellFilter(CellFilter.ALL_COLUMNS, null, 0, Long.MAX_VALUE, 1);
    CellScan scan = new CellScan(NAME, List.of(KeyRange.ALL), false, newest, CellScan.ALL_ROWS);
    return new State(
        true,
        Fixtures.drain(store.readCells(scan, ReadView.LATEST), TYPES).stream()
            .collect(Collectors.toMap(
                cell -> cell.subList(0, 3),
                cell -> ByteBuffer.wrap((byte[]) cell.get(4)).getLong())));
  }
}
