package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.error.SqlError;
import io.bennu.parser.DynamicColumn;
import io.bennu.parser.PlainOperator;
import io.bennu.parser.SqlText;
import io.bennu.parser.TableForms;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSampleSpec;
import org.apache.calcite.sql.SqlSampleSpec.SqlTableSampleSpec;
import org.apache.calcite.sql.SqlSnapshot;
import org.jspecify.annotations.Nullable;

/**
 * An item of FROM that is no join, as it was written.
 *
 * @param alias empty if there is none
 * @param columns the names after the alias
 * @param dynamic the columns with types, from before and after the alias
 * @param time what follows AS OF, in the form that {@link TableForms} leaves
 */
record TableReference(
    SqlNode rows,
    String alias,
    List<SqlNode> columns,
    List<DynamicColumn> dynamic,
    @Nullable SqlNode time,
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
    SqlNode rows = parts.get(0);
    SqlNode time = null;
    if (rows instanceof SqlSnapshot snapshot) {
      rows = snapshot.getTableRef();
      time = snapshot.getPeriod();
      if (TableForms.is(TableForms.TIMED_CALL, rows) && time instanceof SqlCall both) {
        rows = Trees.call(PlainOperator.TABLE, both.<SqlNode>operand(0));
        time = both.operand(1);
      }
    }
    List<SqlNode> listed = new ArrayList<>();
    if (rows.getKind() == SqlKind.EXTEND) {
      ((SqlCall) rows)
          .<SqlNodeList>operand(1).stream().filter(DynamicColumn::isOne).forEach(listed::add);
      rows = ((SqlCall) rows).operand(0);
    }
    listed.addAll(parts.subList(Math.min(2, parts.size()), parts.size()));
    return new TableReference(
        rows,
        parts.size() > 1 ? ((SqlIdentifier) parts.get(1)).getSimple() : "",
        Lists.filter(listed, column -> !DynamicColumn.isOne(column)),
        Lists.map(Lists.filter(listed, DynamicColumn::isOne), c -> DynamicColumn.of(c, text)),
        time,
        sample);
  }

  /** The query under these column names, and sampled. */
  Derived applyTo(Derived query, SqlText text) {
    if (!dynamic.isEmpty() || time != null) {
      throw SqlError.INVALID_SQL.with((time == null ? "A dynamic column" : "FOR SYSTEM_TIME")
          + text.at(time == null ? dynamic.get(0).name() : time)
          + " needs a table or a view. Write it after the name of one, inside the query.");
    }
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
