package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.parser.SqlText;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSampleSpec;
import org.apache.calcite.sql.SqlSampleSpec.SqlTableSampleSpec;
import org.jspecify.annotations.Nullable;

/**
 * An item of FROM that is no join, as it was written.
 *
 * @param alias empty if there is none
 * @param columns the names after the alias
 */
record TableReference(
    SqlNode rows,
    String alias,
    List<SqlNode> columns,
    @Nullable SqlTableSampleSpec sample) {
  static TableReference of(SqlNode item, SqlText text) {
    boolean sampled = item.getKind() == SqlKind.TABLESAMPLE;
    SqlNode named = sampled ? ((SqlCall) item).operand(0) : item;
    List<SqlNode> parts =
        named.getKind() == SqlKind.AS ? ((SqlCall) named).getOperandList() : List.of(named);
    SqlTableSampleSpec sample = sampled
        ? (SqlTableSampleSpec)
            ((SqlCall) item).<SqlLiteral>operand(1).getValueAs(SqlSampleSpec.class)
        : null;
    if (sample != null && sample.sampleRate.compareTo(BigDecimal.ONE) > 0) {
      throw SqlError.SYNTAX.with(
          "TABLESAMPLE" + text.at(item) + " takes a percentage from 0 to 100.");
    }
    return new TableReference(
        parts.get(0),
        parts.size() > 1 ? ((SqlIdentifier) parts.get(1)).getSimple() : "",
        parts.subList(Math.min(2, parts.size()), parts.size()),
        sample);
  }

  /** The query under these column names, and sampled. */
  Derived applyTo(Derived query, SqlText text) {
    Derived named = query.renamed(columns, text);
    SqlTableSampleSpec rate = sample;
    return rate == null
        ? named
        : new Derived(
            named.labels(),
            () -> Sample.of(named.plan().get(), List.of(), rate),
            named.tableCount());
  }
}
