package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Cursor;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableReader;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.exec.spill.Workspace;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Short ways to write plans and to run them. */
final class Build {
  static final Object[] NO_PARAMETERS = {};

  private Build() {}

  static Expr call(Operator operator, DataType type, Expr... operands) {
    return new Expr.Call(operator, List.of(operands), type);
  }

  static Expr test(Operator operator, Expr... operands) {
    return call(operator, DataType.BOOLEAN, operands);
  }

  static Expr number(long value) {
    return new Expr.Literal(value, DataType.BIGINT);
  }

  static Expr text(String value) {
    return new Expr.Literal(value, DataType.VARCHAR);
  }

  static Expr like(Expr text, String pattern) {
    return test(Operator.LIKE, text, text(pattern), text("\\"));
  }

  static Expr field(Plan input, int index) {
    return new Expr.Field(index, input.types().get(index));
  }

  static AggregateCall aggregate(AggregateCall.Kind kind, Expr argument, DataType type) {
    return new AggregateCall(kind, argument, false, null, type);
  }

  static Column key(int id, String name, DataType type) {
    return new Column(id, "", name, type, false, null);
  }

  static Column value(int id, String name, DataType type) {
    return new Column(id, "A", name, type, true, null);
  }

  /** A table whose key is its leading key columns, all ascending. */
  static TableSchema table(Column... columns) {
    return table(
        List.of(columns),
        Stream.of(columns)
            .filter(Column::isKey)
            .map(column -> new KeyPart(column, false))
            .toList());
  }

  static TableSchema table(List<Column> columns, List<KeyPart> key) {
    return new TableSchema(
        1, 1, 0, new TableName("", "T"), columns, key, List.of("A", "B"), TableOptions.DEFAULT, 99);
  }

  static Plan.Scan scan(TableSchema table, Expr keyFilter) {
    return new Plan.Scan(table, table.columns(), keyFilter, Plan.Direction.FORWARD);
  }

  static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  static Cursor open(Plan plan, TableReader tables, Object... parameters) {
    return CompiledPlan.of(plan).open(parameters, tables, () -> false);
  }

  /** A budget of its own, in which nothing that can spill holds more than some bytes. */
  static Workspace spillingAbove(long bytes) {
    Workspace usual = Workspace.temporary();
    return new Workspace(
        new MemoryBudget(usual.budget().total()), usual.use(), usual.folder(), bytes);
  }

  static void assertNoMemoryHeld() {
    assertThat(MemoryBudget.PROCESS.reserved(MemoryBudget.Use.QUERIES)).isZero();
  }

  static List<List<Object>> run(Plan plan, TableReader tables, Object... parameters) {
    return read(open(plan, tables, parameters), plan.types());
  }

  static List<List<Object>> read(Cursor cursor, List<DataType> types) {
    try (cursor) {
      List<List<Object>> rows = new ArrayList<>();
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        assertThat(batch.rowCount()).isPositive();
        assertThat(batch.size()).isLessThanOrEqualTo(Batch.MAX_ROWS);
        assertThat(batch.width()).isEqualTo(types.size());
        for (int row = 0; row < batch.rowCount(); row++) {
          Object[] values = new Object[types.size()];
          for (int column = 0; column < values.length; column++) {
            values[column] = batch.column(column).box(types.get(column), batch.position(row));
          }
          rows.add(row(values));
        }
      }
      return rows;
    }
  }

  /** A row as text, the same for values that SQL holds equal. */
  static String print(List<Object> row) {
    StringJoiner text = new StringJoiner("|");
    for (Object value : row) {
      if (value instanceof BigDecimal number) {
        text.add(number.stripTrailingZeros().toString());
      } else if (value instanceof List<?> elements) {
        text.add("[" + print(new ArrayList<>(elements)) + "]");
      } else if (value instanceof Double number) {
        text.add(Double.toString(number + 0.0));
      } else {
        text.add(value == null ? "NULL" : "'" + Values.toText(value) + "'");
      }
    }
    return text.toString();
  }

  static void assertFails(SqlError expected, Runnable action) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            BennuException.class, e -> assertThat(e.error()).isEqualTo(expected));
  }
}
