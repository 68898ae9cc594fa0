package io.bennu.api.tenant;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.cell.Cells;
import io.bennu.api.ddl.HiddenColumns;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.ChangeColumns;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The catalog as one tenant sees it: multi-tenant tables and indexes without their first key part,
 * and nothing of other tenants' views but the hidden columns' types and the key parts that they are
 * shared by.
 */
public final class TenantView {
  private final String tenant;

  public TenantView(String tenant) {
    this.tenant = tenant;
  }

  public TableSchema show(TableSchema table) {
    SchemaBuilder shown = new SchemaBuilder(table);
    for (Column column : table.columns()) {
      if (HiddenColumns.isForeign(column, tenant)) {
        shown.remove(column.id());
      } else if (column.hidden() && !column.isKey()) {
        String family = table.options().defaultFamily();
        String name = HiddenColumns.sharedBy(column).isEmpty() ? "$" : column.name();
        shown.put(new Column(column.id(), family, name, column.type(), true, null, true, null));
      }
    }
    if (table.options().multiTenant()) {
      shown.remove(tenantColumn(table).id());
    }
    return table.options().raw() ? table : shown.dropUnseenFamilies().build();
  }

  /** The view over {@code table}, with the tenant's value wherever it reads the tenant column. */
  public TableView show(TableView view, TableSchema table) {
    if (!table.options().multiTenant()) {
      return view;
    }
    Map<Boolean, List<TableView.FixedValue>> fixed = view.fixed().stream()
        .collect(Collectors.partitioningBy(
            value -> value.columnId() == tenantColumn(table).id()));
    boolean ownRows = requireNonNull(fixed.get(true)).stream()
        .allMatch(value -> value.value() != null && Tenants.idOf(value.value()).equals(tenant));
    return view.withFilter(
        view.filter() == null ? null : show(view.filter(), table),
        requireNonNull(fixed.get(false)),
        view.writable() && ownRows);
  }

  public Index show(Index index, TableSchema table) {
    if (!table.options().multiTenant()) {
      return index;
    }
    Index shown = index.mapExpressions(expression -> show(expression, table));
    return new Index(
        index.tenant(),
        index.tableId(),
        index.viewId(),
        show(index.storage()),
        shown.expressions().subList(1, shown.expressions().size()),
        0,
        index.partCount(),
        shown.filter(),
        index.unique(),
        index.type(),
        index.state());
  }

  private RowExpression show(RowExpression expression, TableSchema table) {
    Column column = tenantColumn(table);
    Expr value = new Expr.Literal(Tenants.findValue(table, tenant).orElse(null), column.type());
    return expression.mapFields(field -> field.index() == column.id() ? value : field);
  }

  private static Column tenantColumn(TableSchema table) {
    return table.key().get(0).column();
  }

  private Expr.Literal literal(TableSchema table) {
    return new Expr.Literal(Tenants.valueOf(table, tenant), tenantColumn(table).type());
  }

  /**
   * The scan that a tenant's scan stands for. Nothing that it says of the table is trusted.
   *
   * @param table the store's own schema of that id and version
   * @param columns the store's own column of an id, or null if there is none
   */
  public Plan.Scan confine(
      Plan.Scan scan, TableSchema table, IntFunction<@Nullable Column> columns) {
    if (table.options().raw()) {
      return scan; // All of it is every tenant's to read, under whatever mapping.
    }
    List<Column> read =
        scan.columns().stream().map(asked -> confine(asked, columns)).toList();
    Expr filter = scan.keyFilter();
    if (table.options().multiTenant()) {
      Expr.Literal value = literal(table);
      Expr own = new Expr.Call(
          Operator.EQUAL, List.of(new Expr.Field(0, value.type()), value), DataType.BOOLEAN);
      filter = filter == null
          ? own
          : new Expr.Call(Operator.AND, List.of(own, behindTenant(filter)), DataType.BOOLEAN);
    }
    TableSchema scanned = Cells.isCells(scan.table()) ? Cells.of(table) : table;
    return new Plan.Scan(
        scanned, read, filter, scan.direction(), scan.via(), scan.extent(), scan.noCache());
  }

  /** A column with a negative id is computed, or is found by its name among the visible ones. */
  private Column confine(Column asked, IntFunction<@Nullable Column> columns) {
    if (ChangeColumns.isImage(asked)) {
      usable(columns.apply(ChangeColumns.shownId(asked)));
      return asked;
    } else if (PseudoColumns.isWriteTime(asked) && PseudoColumns.writtenId(asked) >= 0) {
      usable(columns.apply(PseudoColumns.writtenId(asked)));
    }
    Column column = asked.id() < 0 ? asked : usable(columns.apply(asked.id()));
    if (!column.type().equals(asked.type())) {
      throw SchemaRules.staleObject();
    }
    return column;
  }

  private static Expr behindTenant(Expr expr) {
    return expr instanceof Expr.Field field
        ? new Expr.Field(field.index() + 1, field.type())
        : expr.mapOperands(TenantView::behindTenant);
  }

  /** The write that a tenant's write stands for. The arguments are as for a scan. */
  public Write confine(Write write, TableSchema table, IntFunction<@Nullable Column> columns) {
    for (int id : write.columnIds()) {
      if (!Column.isDynamicId(id)) {
        usable(columns.apply(id));
      }
    }
    if (!table.options().multiTenant()) {
      return write;
    }
    Batch rows = write.rows();
    if (rows.selection() != null) {
      throw SqlError.BAD_ARGUMENT.with(
          "The rows of a write to " + table.name() + " have a selection.");
    }
    Expr.Literal value = literal(table);
    VectorBuilder tenants = VectorBuilder.of(value.type(), rows.size());
    for (int row = 0; row < rows.size(); row++) {
      tenants.appendValue(value.type(), value.value());
    }
    Vector[] vectors = new Vector[rows.width() + 1];
    Arrays.setAll(vectors, i -> i == 0 ? tenants.vector() : rows.column(i - 1));
    List<Integer> ids = new ArrayList<>(vectors.length);
    ids.add(tenantColumn(table).id());
    ids.addAll(write.columnIds());
    return write.with(ids, new Batch(vectors, rows.size()), write.dynamic());
  }

  private Column usable(@Nullable Column column) {
    if (column == null || HiddenColumns.isForeign(column, tenant)) {
      throw SchemaRules.staleObject();
    }
    return column;
  }
}
