package io.bennu.api.guard;

import io.bennu.api.Lists;
import io.bennu.api.access.Privilege;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.error.BennuException;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.plan.ChangeColumns;
import io.bennu.api.plan.Conditions;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PseudoColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Judges one scan of a table or an index. */
final class ScanRules {
  private static final List<Column> OF_VERSIONS =
      List.of(PseudoColumns.ROW_TIMESTAMP, PseudoColumns.VALID_FROM, PseudoColumns.VALID_TO);

  private static final List<Column> OF_CELLS = List.of(
      Cells.FAMILY,
      Cells.QUALIFIER,
      Cells.TIMESTAMP,
      Cells.VALUE,
      Cells.TEXT,
      Cells.TYPE,
      Cells.QUALIFIER_BYTES);

  private final Sight sight;
  private final Plan.Scan asked;
  private final TableSchema today;
  private final @Nullable LentView view;

  private ScanRules(Sight sight, Plan.Scan asked, TableSchema today) {
    this.sight = sight;
    this.asked = asked;
    this.today = today;
    this.view = sight.lentOnWay(asked.via(), today);
  }

  /** What to run for it: a scan, or else only those of its rows that a lent view shows. */
  static Plan allowed(Plan.Scan scan, Sight sight) {
    TableSchema today = sight.today(scan.table().id());
    if (today != null) {
      return new ScanRules(sight, scan, today).allowed();
    }
    if (!(sight.catalog.object(scan.table().id()) instanceof Index index)) {
      throw SchemaRules.staleObject();
    }
    if (!sight.reads(index)) {
      throw sight.refusal(Privilege.SELECT, sight.catalog.ofOrigin(index.tableId()), null);
    }
    return scan;
  }

  private Plan allowed() {
    if (sight.readsWhole(today)) {
      return asked;
    } else if (!sight.rights.knows(today) && view == null) {
      throw refusal();
    }
    TableSchema table = ownSchema();
    if (Cells.isCells(asked.table())) {
      return cells(table);
    }
    boolean direct = sight.rights.onSomeFamily(Privilege.SELECT, today);
    Plan.Scan scan = direct ? withColumns(table, this::isInGrantedFamily) : null;
    if (scan != null) {
      return scan;
    }
    if (view != null && view.lends(Privilege.SELECT) && !isFeed()) {
      scan = withColumns(table, column -> view.shows(column.id()));
    } else if (looksUpKeysToWrite(table)) {
      scan = withColumns(table, Column::isKey);
    }
    if (scan == null) {
      throw refusal();
    }
    return view == null ? scan : LentView.where(scan, view.condition());
  }

  private BennuException refusal() {
    return sight.refusal(Privilege.SELECT, today, view);
  }

  /** The schema that the scan's own stands for. */
  private TableSchema ownSchema() {
    TableSchema table = sight.catalog.version(asked.table().id(), asked.table().version());
    return MappedTables.isShown(asked.table()) ? MappedTables.shown(table, today.mapping()) : table;
  }

  private boolean isInGrantedFamily(Column column) {
    return column.isKey() || sight.rights.onFamily(Privilege.SELECT, today, column.family());
  }

  private boolean isFeed() {
    return asked.extent() instanceof Extent.Changes
        || asked.extent() instanceof Extent.ChangePosition;
  }

  /** An INSERT would tell the writer as much: whether a row with a given key exists. */
  private boolean looksUpKeysToWrite(TableSchema table) {
    return asked.via().contains(ObjectVersion.FOR_WRITE)
        && asked.extent().isPresent()
        && Lists.all(asked.columns(), column -> column.id() >= 0)
        && Conditions.listsKeys(asked.keyFilter(), table.key().size())
        && (view != null
            ? view.lends(Privilege.UPSERT)
            : sight.rights.onSomeFamily(Privilege.UPSERT, today));
  }

  /** The scan of the store's own columns, or null if one of them is not allowed. */
  private Plan.@Nullable Scan withColumns(TableSchema table, Predicate<Column> allowed) {
    List<Column> columns = new ArrayList<>();
    for (Column column : asked.columns()) {
      Column own = own(column, table, allowed);
      if (own == null) {
        return null;
      } else if (!own.type().equals(column.type())) {
        throw SchemaRules.staleObject();
      }
      columns.add(own);
    }
    return rebuilt(table, List.copyOf(columns), asked.keyFilter());
  }

  private @Nullable Column own(Column column, TableSchema table, Predicate<Column> allowed) {
    int id = column.id();
    if (isFeed() && id < 0) {
      return withId(ChangeColumns.FIXED, id);
    } else if (isFeed() && ChangeColumns.isImage(column)) {
      Column shown = declared(ChangeColumns.shownId(column), table, allowed);
      return shown == null ? null : ChangeColumns.imageOf(column).of(shown);
    } else if (id >= 0) {
      return declared(id, table, allowed);
    } else if (column.isDynamic()) {
      return !column.isKey() && allowed.test(column) ? column : null;
    } else if (PseudoColumns.isWriteTime(column)) {
      Column written = own(column.withId(PseudoColumns.writtenId(column)), table, allowed);
      return written == null ? null : PseudoColumns.writeTime(written);
    }
    return withId(OF_VERSIONS, id);
  }

  private @Nullable Column declared(int id, TableSchema table, Predicate<Column> allowed) {
    Column column =
        table.options().raw() ? withId(table.columns(), id) : sight.catalog.column(table.id(), id);
    return column != null && allowed.test(column) ? column : null;
  }

  private static @Nullable Column withId(List<Column> columns, int id) {
    return columns.stream().filter(column -> column.id() == id).findFirst().orElse(null);
  }

  /** Only the granted families' cells. A write that moves a row would lose the others. */
  private Plan cells(TableSchema table) {
    if (asked.via().contains(ObjectVersion.FOR_WRITE)
        || isFeed()
        || !sight.rights.onSomeFamily(Privilege.SELECT, today)) {
      throw refusal();
    }
    TableSchema cells = MappedTables.cells(table);
    List<Column> known = Lists.concat(Lists.map(table.key(), KeyPart::column), OF_CELLS);
    List<Column> columns = Lists.map(asked.columns(), column -> {
      Column own = withId(known, column.id());
      if (own == null || !own.type().equals(column.type())) {
        throw refusal();
      }
      return own;
    });
    Expr family = new Expr.Field(table.key().size(), Cells.FAMILY.type());
    Expr granted = Conditions.or(Lists.map(
        CellRules.readable(sight.rights, table, today),
        name -> Conditions.test(Operator.EQUAL, family, new Expr.Literal(name, family.type()))));
    Expr filter = asked.keyFilter();
    return rebuilt(
        cells, columns, filter == null ? granted : Conditions.and(List.of(granted, filter)));
  }

  private Plan.Scan rebuilt(TableSchema table, List<Column> columns, @Nullable Expr keyFilter) {
    return new Plan.Scan(
        table, columns, keyFilter, asked.direction(), asked.via(), asked.extent(), asked.noCache());
  }
}
