package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.parser.SqlText;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/**
 * Rows that stand in FROM and are no table.
 *
 * @param plan types them. It is called for each use, once the outer columns that they read are
 *     bound.
 * @param tableCount the number of tables that they read
 */
record Derived(List<String> labels, Supplier<Plan> plan, int tableCount) {
  /** The labels of columns that have no names. */
  static List<String> numbered(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(i -> "COLUMN" + i).toList();
  }

  /** Gives the columns these names, if there are any. */
  Derived renamed(List<SqlNode> names, SqlText text) {
    if (names.isEmpty()) {
      return this;
    } else if (names.size() != labels.size()) {
      throw SqlError.INVALID_SQL.with("The list%s has %d names, for %d columns. Give one for each."
          .formatted(text.at(names.get(0)), names.size(), labels.size()));
    }
    return new Derived(
        names.stream().map(name -> ((SqlIdentifier) name).getSimple()).toList(), plan, tableCount);
  }
}
