package io.bennu.planner.describe;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.planner.ResultColumn;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of a description. */
public record Shape(List<ResultColumn> columns) {
  /** From names with blanks between. A column is VARCHAR unless a type follows, as in SIZE:int. */
  public static Shape of(String columns) {
    return new Shape(
        Arrays.stream(columns.strip().split("\\s+")).map(Shape::column).toList());
  }

  /** One column of text, whose label may hold blanks. */
  static Shape ofText(String label) {
    return new Shape(List.of(column(label)));
  }

  private static ResultColumn column(String spelling) {
    String[] parts = spelling.split(":", 2);
    DataType type = switch (parts.length == 1 ? "" : parts[1]) {
      case "boolean" -> DataType.BOOLEAN;
      case "short" -> DataType.of(TypeKind.SMALLINT);
      case "int" -> DataType.INTEGER;
      case "long" -> DataType.BIGINT;
      case "double" -> DataType.DOUBLE;
      case "binary" -> DataType.VARBINARY;
      case "time" -> DataType.TIMESTAMP;
      default -> DataType.VARCHAR;
    };
    return new ResultColumn(parts[0], type, true, null, null);
  }

  public Stream<List<@Nullable Object>> values(Stream<Row> rows) {
    Map<String, Integer> places = new HashMap<>(4 * columns.size());
    columns.forEach(column -> places.put(column.label().intern(), places.size()));
    return rows.map(row -> row.values(places));
  }

  Plan plan(Stream<Row> rows) {
    List<DataType> types = columns.stream().map(ResultColumn::type).toList();
    List<Expr> nulls =
        types.stream().<Expr>map(type -> new Expr.Literal(null, type)).toList();
    return new Plan.Rows(types, values(rows).map(row -> literals(row, nulls)).toList());
  }

  private static List<Expr> literals(List<@Nullable Object> values, List<Expr> nulls) {
    Expr[] row = nulls.toArray(new Expr[0]);
    for (int i = 0; i < row.length; i++) {
      if (values.get(i) != null) {
        row[i] = new Expr.Literal(values.get(i), row[i].type());
      }
    }
    return List.of(row);
  }
}
