package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.parser.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSetOperator;
import org.jspecify.annotations.Nullable;

/**
 * Converts a UNION, INTERSECT or EXCEPT of queries that {@link DirectQuery} converts. Calcite's
 * time for one would grow with the square of its columns.
 */
final class DirectSetOperation {
  private DirectSetOperation() {}

  /** Null if Calcite must convert it. */
  static @Nullable ConvertedQuery convert(
      SqlCall operation, Sources sources, SqlText text, boolean narrow) {
    List<ConvertedQuery> parts = new ArrayList<>();
    for (SqlNode operand : operation.getOperandList()) {
      ConvertedQuery part = DirectQuery.convert(operand, sources, text, narrow);
      if (part == null || (!parts.isEmpty() && width(part) != width(parts.get(0)))) {
        return null;
      }
      parts.add(part);
    }
    boolean all = ((SqlSetOperator) operation.getOperator()).isAll();
    return new ConvertedQuery(
        parts.get(0).fieldNames(),
        () -> SetOperations.translate(
            operation.getKind(), all, Lists.map(parts, ConvertedQuery::selectedRows)),
        IntStream.range(0, width(parts.get(0))).boxed().toList());
  }

  private static int width(ConvertedQuery query) {
    return query.fieldNames().size();
  }
}
