package io.bennu.planner.write;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.parser.ExtendedName;
import io.bennu.parser.Statement;
import io.bennu.parser.StatementParser;
import io.bennu.planner.bind.ResolvedName;
import io.bennu.planner.bind.Trees;
import io.bennu.planner.dynamic.DynamicColumns;
import io.bennu.planner.expr.Types;
import io.bennu.planner.function.SequenceCall;
import io.bennu.planner.schema.ColumnDefaults;
import io.bennu.planner.schema.Relation;
import io.bennu.planner.schema.Relations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The table or view that a statement writes, and the rules for its columns. */
final class Target {
  /** Starts the names that the planner gives to columns which users cannot name. */
  static final String UNSPELLABLE = "\1";

  final Relation.Stored relation;
  final String alias;

  /** The key in key order, and then every other column of the table, even of its other views. */
  final List<Column> columns;

  final List<Column> key;
  private final Statement.Target written;
  private final Planning planning;
  private final Map<Integer, Optional<Expr>> generators = new HashMap<>();

  Target(Statement.Target written, Planning planning) {
    this.written = written;
    this.planning = planning;
    alias = written.alias();
    Relation.Stored declared = Relations.toWrite(
        planning.context(),
        StatementParser.tableName(written.name(), planning.context().defaultSchema()));
    relation = written.name() instanceof ExtendedName extended
        ? DynamicColumns.extend(declared, extended.columns())
        : declared;
    columns = allColumns(relation);
    key = columns.subList(0, relation.table().key().size());
  }

  static List<Column> allColumns(Relation.Stored relation) {
    Map<Integer, Column> byId = new LinkedHashMap<>();
    relation.table().key().forEach(part -> byId.put(part.column().id(), part.column()));
    relation.table().columns().forEach(column -> byId.put(column.id(), column));
    relation.columns().forEach(column -> byId.put(column.id(), column));
    return List.copyOf(byId.values());
  }

  List<SqlNode> returning() {
    return written.returning();
  }

  /** The item of FROM for the rows, in which {@link #reference} finds any column. */
  SqlNode from() {
    return from(withAllColumns(relation));
  }

  SqlNode from(Relation rows) {
    return Trees.alias(new ResolvedName(written.name(), rows), alias);
  }

  static Relation.Stored withAllColumns(Relation.Stored relation) {
    List<Column> all = new ArrayList<>(relation.columns());
    Set<Integer> shown = all.stream().map(Column::id).collect(Collectors.toSet());
    for (Column column : relation.table().columns()) {
      if (!shown.contains(column.id())) {
        all.add(renamed(column, UNSPELLABLE + column.id()));
      }
    }
    return relation.withColumns(all);
  }

  private static Column renamed(Column column, String name) {
    return new Column(
        column.id(),
        column.family(),
        name,
        column.type(),
        column.nullable(),
        column.defaultValue(),
        false,
        null);
  }

  /** Names a column of {@link #withAllColumns}, given as the relation or else its table has it. */
  static SqlNode reference(String alias, Column column) {
    return new SqlIdentifier(
        column.hidden()
            ? List.of(alias, UNSPELLABLE + column.id())
            : column.isKey()
                ? List.of(alias, column.name())
                : List.of(alias, column.family(), column.name()),
        SqlParserPos.ZERO);
  }

  List<Column> find(List<SqlIdentifier> names) {
    Set<Column> found = new LinkedHashSet<>();
    Map<String, List<Column>> byName =
        relation.columns().stream().collect(Collectors.groupingBy(Column::name));
    for (SqlIdentifier name : names) {
      List<String> parts = withoutAlias(name.names);
      String last = parts.get(parts.size() - 1);
      Column column = relation
          .withColumns(byName.getOrDefault(last, List.of()))
          .find(String.join(".", parts.subList(0, parts.size() - 1)), last)
          .orElseThrow(() -> SchemaRules.unknownColumn(relation.name(), name.toString()));
      if (!found.add(column)) {
        throw SqlError.INVALID_SQL.with(
            "Column " + relation.name() + "." + name + " is given two values.");
      }
    }
    return List.copyOf(found);
  }

  private List<String> withoutAlias(List<String> parts) {
    if (parts.size() > 2
        && parts.get(1).equals(alias)
        && relation.name().equals(new TableName(parts.get(0), alias))) {
      return withoutAlias(parts.subList(1, parts.size()));
    }
    boolean qualified = parts.size() > 1
        && parts.get(0).equals(alias)
        && (parts.size() > 2 || relation.find(alias, parts.get(1)).isEmpty());
    return qualified ? parts.subList(1, parts.size()) : parts;
  }

  /** The columns of a SET, which may give an identity column that is ALWAYS only its DEFAULT. */
  List<Column> assigned(List<Statement.Assignment> assignments) {
    List<Column> found =
        find(assignments.stream().map(Statement.Assignment::column).toList());
    for (int i = 0; i < found.size(); i++) {
      if (!isDefault(assignments.get(i).value())) {
        requireOverridable(found.get(i), "Leave it as it is, or set it to DEFAULT.");
      }
    }
    return found;
  }

  void requireOverridable(Column column, String advice) {
    if (column.generator() instanceof Generator.Identity identity && identity.always()) {
      throw SqlError.NOT_WRITABLE.with(
          "Column %s.%s is GENERATED ALWAYS. %s".formatted(relation.name(), column.name(), advice));
    }
  }

  /** What a new row gets if it is given no value, or DEFAULT. */
  Expr defaultValue(Column column) {
    Expr fixed = relation.fixed().get(column.id());
    return fixed != null
        ? fixed
        : generators
            .computeIfAbsent(column.id(), unused -> generated(column))
            .orElseGet(() -> new Expr.Literal(column.defaultValue(), column.type()));
  }

  private Optional<Expr> generated(Column column) {
    if (column.generator() instanceof Generator.Identity identity) {
      TableName name = new TableName(relation.name().toString(), column.name());
      Sequence sequence = new Sequence(
          identity.sequenceId(), 0, CatalogObject.GLOBAL, name, identity.options(), null);
      return Optional.of(new SequenceCall(sequence, SequenceCall.Kind.NEXT).over(List.of()));
    } else if (RowTimestamps.marks(column)) {
      return Optional.of(planning.parameters().writeTime(column));
    } else if (column.generator() instanceof Generator.Expression expression) {
      boolean ofTable =
          relation.table().column(column.id()).filter(own -> !own.hidden()).isPresent();
      Expr value =
          ColumnDefaults.bind(expression, ofTable, planning.parameterCount(), planning.context());
      return Optional.of(Types.settle(value, column.type()));
    }
    return Optional.empty();
  }

  static boolean isDefault(SqlNode value) {
    return value.getKind() == SqlKind.DEFAULT;
  }

  /** DEFAULT is not an expression, so a NULL keeps its place while the others are bound. */
  static List<SqlNode> withoutDefaults(List<SqlNode> values) {
    return values.stream()
        .map(value -> isDefault(value) ? SqlLiteral.createNull(value.getParserPosition()) : value)
        .toList();
  }
}
