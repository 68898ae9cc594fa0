package io.bennu.api.guard;

import io.bennu.api.Lists;
import io.bennu.api.Store;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Conditions;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link QueryView} that its reader is shown as a table of its own. The store plans the view's
 * stored text itself, and runs that in the place of each scan of the table.
 */
final class SealedView {
  private static final String FAMILY = TableOptions.DEFAULT.defaultFamily();

  private static final Map<Operator, String> COMPARISONS = Map.of(
      Operator.EQUAL, " = ?",
      Operator.NOT_EQUAL, " <> ?",
      Operator.LESS, " < ?",
      Operator.LESS_OR_EQUAL, " <= ?",
      Operator.GREATER, " > ?",
      Operator.GREATER_OR_EQUAL, " >= ?");

  private final Store store;
  private final QueryView view;
  private final QueryCompiler.Clock clock;

  /**
   * What runs for one scan.
   *
   * @param values the literal or parameter of the reader's plan behind each {@code ?} of the query
   */
  record Read(QueryCompiler.Query query, List<Expr> values) {}

  SealedView(Store store, QueryView view, QueryCompiler.Clock clock) {
    this.clock = clock;
    this.store = store;
    this.view = view;
  }

  /** The same view over nothing but {@link #rows}. */
  QueryView alone() {
    List<Integer> all = IntStream.range(0, view.columnNames().size()).boxed().toList();
    return new QueryView(
        view.id(),
        view.version(),
        view.tenant(),
        view.name(),
        "SELECT * FROM " + quoted(ShownCatalog.rowsOf(view.name())),
        "",
        view.columnNames(),
        List.of(new QueryView.Dependency(view.id(), all)));
  }

  /** A column's id is its place in the view. No scan may read the hidden key. */
  TableSchema rows(long before) {
    QueryCompiler.Query all = compile("SELECT * FROM " + quoted(view.name()), before, false);
    SchemaBuilder rows = new SchemaBuilder(
            view.id(), ShownCatalog.rowsOf(view.name()), TableOptions.DEFAULT, "")
        .version(view.version());
    List<DataType> types = all.plan().types();
    for (int i = 0; i < types.size(); i++) {
      String name = all.labels().get(i);
      rows.put(
          new Column(view.columnNames().indexOf(name), FAMILY, name, types.get(i), true, null));
    }
    int keyId = view.columnNames().size();
    return rows.addKeyPart(
            new Column(keyId, "", QueryView.RESULT_KEY, DataType.BIGINT, false, null, true, null),
            false)
        .build();
  }

  /**
   * Only comparisons with given values go inside the view, where keys and indexes can serve them.
   * Anything else could fail on a row that the view leaves out, and so tell of it.
   *
   * @param condition what the reader will ask of the scan's rows, if anything
   */
  Read read(Plan.Scan scan, @Nullable Expr condition, long before, boolean withIndexes) {
    List<String> columns = Lists.map(scan.columns(), this::nameOf);
    List<Expr> values = new ArrayList<>();
    String where = Stream.ofNullable(condition)
        .flatMap(Conditions::terms)
        .flatMap(term -> Stream.ofNullable(harmless(term, columns, values)))
        .collect(Collectors.joining(" AND "));
    String sql = "SELECT " + (columns.isEmpty() ? "TRUE" : String.join(", ", columns)) + " FROM "
        + quoted(view.name()) + (where.isEmpty() ? "" : " WHERE " + where);
    QueryCompiler.Query query = compile(sql, before, withIndexes);
    if (!columns.isEmpty() && !query.plan().types().equals(scan.types())) {
      throw SchemaRules.staleObject();
    }
    return new Read(query, values);
  }

  private String nameOf(Column column) {
    if (column.id() < 0 || column.id() >= view.columnNames().size()) {
      throw SqlError.NOT_PERMITTED.with(
          "A grant on view " + view.name() + " gives its columns, and nothing else of its rows.");
    }
    return quoted(view.columnNames().get(column.id()));
  }

  /** The term as SQL, with its values added to the list; or null if it must stay outside. */
  private static @Nullable String harmless(Expr term, List<String> columns, List<Expr> values) {
    if (!(term instanceof Expr.Call call) || call.operands().size() < 2) {
      return null;
    }
    List<Expr> operands = call.operands();
    if (call.operator().isComparison()
        && operands.get(0).scalar()
        && !operands.get(1).scalar()) {
      Expr turned = Conditions.test(call.operator().mirror(), operands.get(1), operands.get(0));
      return harmless(turned, columns, values);
    }
    List<Expr> given = operands.subList(1, operands.size());
    String test = call.operator() == Operator.IN
        ? " IN (" + String.join(", ", Collections.nCopies(given.size(), "?")) + ")"
        : COMPARISONS.get(call.operator());
    if (test == null
        || !(operands.get(0) instanceof Expr.Field field)
        || !Lists.all(given, value -> isPlainValue(value, field.type()))) {
      return null;
    }
    values.addAll(given);
    return columns.get(field.index()) + test;
  }

  /** A CHAR is compared without its trailing spaces, which a parameter in its place is not. */
  private static boolean isPlainValue(Expr value, DataType column) {
    return (value instanceof Expr.Literal || value instanceof Expr.Parameter)
        && (value.type().kind() != TypeKind.CHAR || column.kind() == TypeKind.CHAR);
  }

  private QueryCompiler.Query compile(String sql, long before, boolean withIndexes) {
    QueryCompiler compiler = FoundCompiler.require("read view " + view.name());
    try {
      return compiler.compile(store, sql, before, withIndexes, clock);
    } catch (BennuException e) {
      if (!e.error().sqlState().startsWith("42")) {
        throw Refusals.discreet(e, true);
      }
      throw e.error()
          .with("The store cannot run the query of view " + view.name()
              + " for this session. It must use no Java function, sequence or SYSTEM table, and"
              + " nothing that the session's tenant or time lacks.");
    }
  }

  private static String quoted(TableName name) {
    return (name.schema().isEmpty() ? "" : quoted(name.schema()) + ".") + quoted(name.name());
  }

  private static String quoted(String name) {
    return RowExpression.quoted(name);
  }
}
