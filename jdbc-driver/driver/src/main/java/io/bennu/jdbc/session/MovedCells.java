package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.PhoenixBytes;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.jdbc.buffer.DynamicCells;
import io.bennu.jdbc.buffer.OwnWrites;
import io.bennu.jdbc.buffer.RowLayout;
import io.bennu.jdbc.buffer.WriteBuffer;
import io.bennu.parser.TypeNames;
import io.bennu.planner.expr.Exprs;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes a row's dynamic cells along when an UPDATE gives it another key. */
final class MovedCells {
  /** About what is held for a cell besides its value. */
  private static final int CELL_BYTES = 256;

  private static final List<Column> READ =
      List.of(Cells.FAMILY, Cells.QUALIFIER, Cells.QUALIFIER_BYTES, Cells.TYPE, Cells.VALUE);

  private final RowWriter deletes;
  private final RowWriter inserts;
  private final TableSchema table;
  private final List<Column> key;
  private final KeyLookup stored;

  /** The cells that the statement writes under the new key itself. */
  private final Set<Ddl.ColumnName> written;

  /** The two writers' rows pair up: each row's old key, and the row under its new one. */
  MovedCells(RowWriter deletes, RowWriter inserts, Environment environment) {
    this.deletes = deletes;
    this.inserts = inserts;
    table = inserts.layout.table();
    key = table.key().stream().map(KeyPart::column).toList();
    written = Stream.concat(
            inserts.columns.stream()
                .filter(column -> !column.isKey() && !column.hidden())
                .filter(column -> column.isDynamic() || table.columns().contains(column))
                .map(column -> new Ddl.ColumnName(column.family(), column.name())),
            Stream.of(new Ddl.ColumnName(table.families().get(0), Cells.MARKER)))
        .collect(Collectors.toSet());
    Expr others = Exprs.predicate(
        Operator.NOT,
        Exprs.or(written.stream()
            .map(name -> Exprs.and(List.of(is(0, name.family()), is(1, name.name()))))
            .toList()));
    stored = new KeyLookup(
        MappedTables.cells(table),
        inserts.layout.guards(),
        key.size(),
        Stream.concat(key.stream(), READ.stream()).toList(),
        scan -> environment.runner(new Plan.Filter(scan, others)));
  }

  private Expr is(int field, String text) {
    return Exprs.predicate(
        Operator.EQUAL,
        new Expr.Field(key.size() + field, DataType.VARCHAR),
        new Expr.Literal(text, DataType.VARCHAR));
  }

  /** Gives the rows, of one cell each, to upsert after the staged ones. */
  void carry(StagedRows staged, Reading reading, BiConsumer<RowLayout, Batch> upsert) {
    Batch oldKeys = staged.rows(deletes).batch();
    Batch newKeys = staged.rows(inserts).batch();
    Map<Key, DynamicCells> found = find(oldKeys, reading);
    Map<Column, BatchBuilder> byCell = new LinkedHashMap<>();
    for (int row = 0; row < oldKeys.size() && !found.isEmpty(); row++) {
      DynamicCells cells = found.get(deletes.key(oldKeys, row));
      for (DynamicCells.Cell cell :
          cells == null ? List.<DynamicCells.Cell>of() : cells.present()) {
        if (!written.contains(cell.name())) {
          Column column = Column.dynamic(0, cell.name().family(), cell.name().name(), cell.type());
          BatchBuilder out = byCell.computeIfAbsent(column, each -> layout(each).newRows(1));
          for (int part = 0; part < key.size(); part++) {
            out.column(part).append(newKeys.column(part), row);
          }
          out.column(key.size()).appendValue(cell.type(), cell.value());
          out.endRow();
        }
      }
    }
    byCell.forEach((column, rows) -> upsert.accept(layout(column), rows.batch()));
  }

  private RowLayout layout(Column cell) {
    return inserts.layout.withColumns(
        Stream.concat(key.stream(), Stream.of(cell)).toList());
  }

  private Map<Key, DynamicCells> find(Batch keys, Reading reading) {
    Map<Key, DynamicCells> found = new HashMap<>();
    OwnWrites own = reading.own();
    OwnWrites.Layer writes = own == null ? null : own.find(table.id());
    for (int row = 0; writes != null && row < keys.size(); row++) {
      if (writes.holds(keys, row)) {
        found.put(deletes.key(keys, row), writes.dynamicCells(keys, row));
      }
    }
    long[] bytes = {0};
    stored.find(keys, reading.over(null), rows -> {
      for (int row = 0; row < rows.rowCount(); row++) {
        found
            .computeIfAbsent(deletes.key(rows, rows.position(row)), unused -> new DynamicCells())
            .add(cell(rows, rows.position(row)));
      }
      bytes[0] += rows.byteSize() + (long) CELL_BYTES * rows.rowCount();
      WriteBuffer.checkSize(0, bytes[0]);
    });
    return found;
  }

  private DynamicCells.Cell cell(Batch rows, int position) {
    String qualifier = (String) field(rows, position, Cells.QUALIFIER);
    byte[] exact = (byte[]) field(rows, position, Cells.QUALIFIER_BYTES);
    if (!Arrays.equals(exact, qualifier.getBytes(StandardCharsets.UTF_8))) {
      throw SqlError.UNSUPPORTED.with("A row of " + table.name() + " has a qualifier that is not"
          + " text, so SQL cannot change its key. Move it through the cell API.");
    }
    DataType type = table.options().raw()
        ? DataType.VARBINARY
        : TypeNames.parse((String) field(rows, position, Cells.TYPE)).type();
    return new DynamicCells.Cell(
        new Ddl.ColumnName((String) field(rows, position, Cells.FAMILY), qualifier),
        type,
        PhoenixBytes.decode(type, (byte[]) field(rows, position, Cells.VALUE)));
  }

  private Object field(Batch rows, int position, Column column) {
    return requireNonNull(
        rows.column(key.size() + READ.indexOf(column)).box(column.type(), position));
  }
}
