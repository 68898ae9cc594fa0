package io.bennu.planner.bind;

import io.bennu.parser.SqlText;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * An item of FROM that is no join, as it was written.
 *
 * @param alias empty if there is none
 * @param columns the names after the alias
 */
record TableReference(SqlNode rows, String alias, List<SqlNode> columns, @Nullable SqlLiteral sample) {
  static TableReference of(SqlNode item) {
    boolean sampled = item.getKind() == SqlKind.TABLESAMPLE;
    SqlNode named = sampled ? ((SqlCall) item).operand(0) : item;
    List<SqlNode> parts =
        named.getKind() == SqlKind.AS ? ((SqlCall) named).getOperandList() : List.of(named);
    return new TableReference(
        parts.get(0),
        parts.size() > 1 ? ((SqlIdentifier) parts.get(1)).getSimple() : "",
        parts.subList(Math.min(2, parts.size()), parts.size()),
        sampled ? ((SqlCall) item).<SqlLiteral>operand(1) : null);
  }

  /** The query under these column names, and sampled. */
  Derived applyTo(Derived query, SqlText text) {
    Derived named = query.renamed(columns, text);
    SqlLiteral rate = sample;
    return rate == null
        ? named
        : new Derived(
            named.labels(), () -> Sample.of(named.plan().get(), List.of(), rate), named.tableCount());
  }
}
