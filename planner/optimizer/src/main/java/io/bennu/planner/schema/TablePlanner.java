package io.bennu.planner.schema;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.parser.Definition;
import io.bennu.parser.Definition.NewColumn;
import io.bennu.parser.Fragment;
import io.bennu.parser.SqlNames;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.bind.Binder;
import io.bennu.planner.expr.ClockTimes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Plans one CREATE TABLE. */
record TablePlanner(ElementPlanner elements, Definition.CreateTable create) {
  PlannedStatement plan() {
    Fragment query = create.query();
    if (query == null) {
      return new PlannedStatement.Define(
          ddl(elements.columns(create.elements().columns()), create.ifNotExists()));
    }
    PlanningContext context = elements.context();
    List<Ddl.ColumnDefinition> columns = columnsOf(elements.binder().query(query.tree()));
    if (create.ifNotExists()
        && (context.tableToWrite(create.name()).isPresent()
            || context.object(CatalogObject.Kind.VIEW, create.name()).isPresent())) {
      return new PlannedStatement.Define(List.of(), null, List.of());
    }
    String fill = "INSERT INTO " + SqlNames.name(create.name()) + " " + query.written();
    return new PlannedStatement.Define(
        List.of(ddl(columns, false)), create.withData() ? fill : null, List.of());
  }

  /** The listed columns take the query's by position. Without a list, they get its labels. */
  private List<Ddl.ColumnDefinition> columnsOf(Binder.Bound query) {
    List<NewColumn> listed = create.elements().columns();
    List<String> labels = query.labels();
    if (listed.isEmpty()) {
      requireDistinct(labels, "Table " + create.name());
      listed = labels.stream()
          .map(label -> new NewColumn(new Ddl.ColumnName("", label), null, false, null, null))
          .toList();
    } else if (listed.size() != labels.size()) {
      throw SqlError.INVALID_SQL.with("Table %s lists %d columns, but its query selects %d."
          .formatted(create.name(), listed.size(), labels.size()));
    }
    List<DataType> types = QueryViews.settled(query).types();
    List<Ddl.ColumnDefinition> columns = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      DataType given = listed.get(i).type();
      columns.add(elements.column(listed.get(i), given == null ? types.get(i) : given, false));
    }
    return List.copyOf(columns);
  }

  static void requireDistinct(List<String> labels, String owner) {
    Set<String> seen = new HashSet<>();
    for (String label : labels) {
      if (!seen.add(label)) {
        throw SqlError.COLUMN_EXISTS.with(
            owner + " would have two columns named " + label + ". Give one another name with AS.");
      }
    }
  }

  private Ddl ddl(List<Ddl.ColumnDefinition> columns, boolean ifNotExists) {
    Definition.Elements given = create.elements();
    if (columns.isEmpty()) {
      throw SqlError.INVALID_SQL.with("Table " + create.name() + " needs at least one column.");
    }
    Optional<TableSchema> raw = elements
        .context()
        .tableToWrite(create.name())
        .filter(table -> table.options().raw());
    TableOptions options =
        create.options().applyTo(raw.map(TableSchema::options).orElse(TableOptions.DEFAULT));
    Set<String> key =
        given.key().stream().map(Ddl.KeyDefinition::column).collect(Collectors.toSet());
    List<Column> all = ElementPlanner.withNew(List.of(), columns, key, options.defaultFamily());
    Set<String> families = new TreeSet<>(Set.of(options.defaultFamily()));
    all.stream().filter(column -> !column.isKey()).forEach(column -> families.add(column.family()));
    raw.ifPresent(table -> families.addAll(table.families()));
    create.options().requireFamilies(families);
    RowBinder rows = new RowBinder(
        elements.context(), elements.binder(), create.name(), options.defaultFamily(), all);
    return new Ddl.CreateTable(
        create.name(),
        ifNotExists,
        columns,
        given.key().stream().map(part -> zoned(part, all)).toList(),
        options,
        create.splitPoints().stream().map(point -> splitPoint(point, all)).toList(),
        given.keyName(),
        ElementPlanner.constraints(given, rows));
  }

  /** Unless it names a zone, a ROW_TIMESTAMP's dates read like this client's NOW(). */
  private Ddl.KeyDefinition zoned(Ddl.KeyDefinition part, List<Column> columns) {
    return part.rowTimestamp()
            && part.zone().isEmpty()
            && typeOf(part, columns).category() == TypeKind.Category.TEMPORAL
        ? new Ddl.KeyDefinition(
            part.column(),
            part.descending(),
            true,
            ClockTimes.zone(elements.context()).getId())
        : part;
  }

  private static DataType typeOf(Ddl.KeyDefinition part, List<Column> columns) {
    return columns.stream()
        .filter(column -> column.name().equals(part.column()))
        .map(Column::type)
        .findFirst()
        .orElse(DataType.VARCHAR);
  }

  private List<Object> splitPoint(SqlNode point, List<Column> columns) {
    List<Object> values = new ArrayList<>();
    for (SqlNode part :
        point.getKind() == SqlKind.ROW ? ((SqlCall) point).getOperandList() : List.of(point)) {
      Object value = ElementPlanner.evaluate(elements.binder().constant(part));
      if (value == null) {
        throw SqlError.INVALID_SQL.with("SPLIT ON has a NULL. Give it values of the key.");
      }
      values.add(value);
    }
    if (create.elements().key().isEmpty()) {
      throw SqlError.INVALID_SQL.with(
          "SPLIT ON takes values of the key, and " + create.name() + " has none. Leave it out.");
    }
    return values.size() == 1 && values.get(0) instanceof String text
        ? spread(text, columns)
        : List.copyOf(values);
  }

  /** Text may run on past a CHAR part of the key, into the next part if that is text too. */
  private List<Object> spread(String text, List<Column> columns) {
    List<Object> values = new ArrayList<>();
    String rest = text;
    for (Ddl.KeyDefinition part : create.elements().key()) {
      DataType type = typeOf(part, columns);
      if (!values.isEmpty() && type.category() != TypeKind.Category.TEXT) {
        break;
      }
      if (type.kind() != TypeKind.CHAR
          || rest.codePointCount(0, rest.length()) <= type.precision()) {
        values.add(rest);
        break;
      }
      int end = rest.offsetByCodePoints(0, type.precision());
      values.add(rest.substring(0, end));
      rest = rest.substring(end);
    }
    return List.copyOf(values);
  }
}
