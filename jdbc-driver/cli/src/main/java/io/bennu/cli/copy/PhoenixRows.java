package io.bennu.cli.copy;

import static io.bennu.api.catalog.RowExpression.quoted;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.copy.Tally;
import io.bennu.cli.Failures;
import io.bennu.cli.Text;
import io.bennu.cli.files.Progress;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;

/** Copies and verifies the values of Phoenix's tables and views. */
record PhoenixRows(PhoenixSource source, PhoenixTarget target, PhoenixDdl ddl, Report report) {
  /** Each reading of a table takes this many, so their number is bounded too. */
  private static final int DYNAMIC_AT_ONCE = 500;

  private static final int MAX_DYNAMIC = 10_000;

  /** Such a table takes no dynamic columns. */
  private static final int ONE_CELL_FOR_ALL_COLUMNS = 2;

  /** The declared columns of a table, or those that a view adds. */
  void copyColumns(PhoenixObject object) throws IOException, SQLException {
    List<PhoenixColumn> columns = Lists.filter(object.ownColumns(), column -> !column.isKey());
    if (object.isView() && columns.isEmpty()) {
      return;
    }
    boolean sparse =
        object.isView() && Lists.all(columns, each -> each.expression().isEmpty());
    move(
        object,
        object.label(),
        new RowTransfer(key(object), List.of(Lists.map(columns, PhoenixColumn::sql)), sparse, ""));
  }

  /** A tenant does not see the first part. */
  private static List<PhoenixColumn> key(PhoenixObject object) {
    List<PhoenixColumn> key = object.table().key();
    boolean hidesFirst = !object.tenant().isEmpty() && object.table().row().is("MULTI_TENANT");
    return key.subList(hidesFirst ? 1 : 0, key.size());
  }

  /** Phoenix does not keep their types. Bennu decodes binary cells as Phoenix would. */
  void copyDynamicColumns(PhoenixObject table, PhoenixStorage storage)
      throws IOException, SQLException {
    if (table.row().number("IMMUTABLE_STORAGE_SCHEME") == ONE_CELL_FOR_ALL_COLUMNS) {
      return;
    }
    List<PhoenixColumn> declared = table
        .tree()
        .filter(each -> !each.isIndex())
        .flatMap(each -> each.listed.stream())
        .toList();
    Set<Ddl.ColumnName> found = storage.undeclared(declared, MAX_DYNAMIC, report);
    if (found.size() > MAX_DYNAMIC) {
      report.leaveOut("the dynamic columns of %s: it has more than %s."
          .formatted(table, Text.count(MAX_DYNAMIC, "name")));
      return;
    }
    List<String> families =
        Lists.map(PhoenixDdl.usedBy(table, storage.families()), PhoenixStorage.Family::name);
    List<List<String>> columns = new ArrayList<>();
    for (Ddl.ColumnName name : found) {
      if (families.contains(name.family()) && name.name().matches("[^\"\\x{FFFD}]+")) {
        columns.add(List.of(quoted(name.family()) + "." + quoted(name.name())));
      } else {
        report.leaveOut("the cells %s of %s: SQL cannot name them there.".formatted(name, table));
      }
    }
    for (int from = 0; from < columns.size(); from += DYNAMIC_AT_ONCE) {
      List<List<String>> some =
          columns.subList(from, Math.min(columns.size(), from + DYNAMIC_AT_ONCE));
      move(
          table,
          table.label() + " (" + Text.count(some.size(), "dynamic column") + ")",
          new RowTransfer(key(table), some, true, " VARBINARY"));
    }
  }

  private void move(PhoenixObject object, String label, RowTransfer transfer)
      throws IOException, SQLException {
    Connection to = target.connections().of(object.tenant());
    Tally given;
    try (Connection from = connectFor(object);
        Progress.Bar bar = report.bar("Copying " + label, -1)) {
      String name = PhoenixDdl.sql(object.name());
      given = object.isReadOnlyView()
          ? transfer.tally(from, true, name, bar)
          : transfer.copy(from, name, to, ddl.provisional(object), bar);
    } catch (SQLException e) {
      throw Failures.followedBy(e, "That was while copying " + label + ".");
    }
    Tally taken;
    try (Progress.Bar bar = report.bar("Verifying " + label, given.count())) {
      taken = transfer.tally(to, false, ddl.provisional(object), bar);
    }
    if (object.isReadOnlyView() && !given.equals(taken)) {
      report.leaveOut("the values of the columns that " + object + " adds: it is read-only.");
    } else {
      report.compare(label, List.of(given), List.of(taken));
    }
  }

  /** Phoenix hides the rows whose ROW_TIMESTAMP is still to come, unless it reads the latest. */
  private Connection connectFor(PhoenixObject object) throws SQLException {
    Properties properties = new Properties();
    if (!object.tenant().isEmpty()) {
      properties.setProperty("TenantId", object.tenant());
    }
    if (object.table().isDatedByKey()) {
      properties.setProperty("CurrentSCN", Long.toString(Long.MAX_VALUE));
    }
    return source.connect(properties);
  }
}
