package io.bennu.planner.dynamic;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.planner.bind.FromContext;
import io.bennu.planner.bind.FromTable;
import io.bennu.planner.bind.SystemTime;
import io.bennu.planner.bind.TableCall;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.past.PastTables;
import io.bennu.planner.schema.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code TABLE(CELLS('t'))}: a scan of the schema that {@link Cells} gives the table. */
public final class CellsTable implements FromTable {
  private static final List<Column> LISTED =
      List.of(Cells.FAMILY, Cells.QUALIFIER, Cells.TIMESTAMP, Cells.TEXT);
  private static final List<Column> UNLISTED =
      List.of(Cells.TYPE, Cells.VALUE, Cells.QUALIFIER_BYTES);
  private static final Column WRITE_TIME = PseudoColumns.writeTime(Cells.TEXT);

  private final Relation.Stored cells;
  private final @Nullable SystemTime time;
  private final FromContext context;

  private CellsTable(Relation.Stored cells, @Nullable SystemTime time, FromContext context) {
    this.cells = cells;
    this.time = time;
    this.context = context;
  }

  /** The time is null unless FOR SYSTEM_TIME follows the call. */
  public static FromTable of(TableCall call, @Nullable SystemTime time, FromContext context) {
    if (!call.arguments().isEmpty()) {
      throw SqlError.INVALID_SQL.with("CELLS" + context.text().at(call.table())
          + " takes a table's name and nothing else. Choose among its cells with WHERE.");
    } else if (time != null && time.kind() != SystemTime.Kind.AS_OF) {
      throw SqlError.UNSUPPORTED.with("CELLS" + context.text().at(call.table())
          + " gives every version already. For a period, compare its TIMESTAMP in WHERE.");
    }
    Relation relation = PastTables.relation(call.table(), time, context);
    if (!(relation instanceof Relation.Stored stored)
        || !stored.name().equals(stored.table().name())
        || isIndex(stored, context)) {
      throw SqlError.INVALID_SQL.with(
          "CELLS" + context.text().at(call.table()) + " takes a table, and " + relation.name()
              + " is none. Name the table that has its rows.");
    }
    List<Column> columns =
        Stream.concat(keyColumns(stored.table()), LISTED.stream()).toList();
    TableSchema table = MappedTables.cells(stored.table());
    return new CellsTable(
        new Relation.Stored(stored.name(), table, columns, null, Map.of(), stored.via(), false),
        time,
        context);
  }

  private static boolean isIndex(Relation relation, FromContext context) {
    return context.planning().object(CatalogObject.Kind.INDEX, relation.name()).isPresent();
  }

  /** One that has the name of a cell's column gets KEY_ before it. A hidden key is ROW_ID. */
  private static Stream<Column> keyColumns(TableSchema table) {
    List<Column> key = table.key().stream().map(KeyPart::column).toList();
    Set<String> ofCells = Stream.concat(LISTED.stream(), UNLISTED.stream())
        .map(Column::name)
        .collect(Collectors.toSet());
    Set<String> ofKey = key.stream().map(Column::name).collect(Collectors.toSet());
    return key.stream().map(column -> {
      String name = column.hidden() ? "ROW_ID" : column.name();
      while (ofCells.contains(name) || (!name.equals(column.name()) && ofKey.contains(name))) {
        name = "KEY_" + name;
      }
      return new Column(column.id(), "", name, column.type(), column.nullable(), null);
    });
  }

  @Override
  public Relation relation() {
    return cells;
  }

  @Override
  public List<Column> unlisted() {
    return UNLISTED;
  }

  @Override
  public Optional<Column> writeTime(Column column) {
    return Optional.of(WRITE_TIME).filter(any -> column.equals(Cells.TEXT));
  }

  @Override
  public Plan plan(List<Column> extra) {
    List<Column> columns = new ArrayList<>(cells.columns());
    extra.stream().filter(UNLISTED::contains).forEach(columns::add);
    Plan rows = PastTables.read(cells.withColumns(columns), time, context).plan(List.of());
    if (!extra.contains(WRITE_TIME)) {
      return rows;
    }
    List<Expr> fields = Exprs.fields(rows.types());
    Expr written =
        CellTimes.shown(fields.get(columns.indexOf(Cells.TIMESTAMP)), context.planning());
    List<Expr> all = new ArrayList<>(fields.subList(0, cells.columns().size()));
    for (Column column : extra) {
      all.add(column.equals(WRITE_TIME) ? written : fields.get(columns.indexOf(column)));
    }
    return new Plan.Project(rows, all);
  }
}
