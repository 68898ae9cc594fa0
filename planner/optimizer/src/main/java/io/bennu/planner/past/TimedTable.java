package io.bennu.planner.past;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.type.DataType;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.bind.FromTable;
import io.bennu.planner.bind.RowFunctions;
import io.bennu.planner.expr.ClockTimes;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import io.bennu.planner.schema.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An extent of a table or of a view of one, with the timestamps that come with its rows. */
record TimedTable(Relation.Stored relation, Extent extent, PlanningContext context)
    implements FromTable {
  /** Phoenix's function gives a DATE. Every other time is a TIMESTAMP. */
  private static final Column AS_IN_PHOENIX =
      PseudoColumns.ROW_TIMESTAMP.withName(RowFunctions.ROW_TIMESTAMP);

  @Override
  public List<Column> unlisted() {
    return extent.isState()
        ? List.of(AS_IN_PHOENIX)
        : List.of(AS_IN_PHOENIX, PseudoColumns.VALID_FROM, PseudoColumns.VALID_TO);
  }

  @Override
  public Optional<Column> writeTime(Column column) {
    return Optional.of(PseudoColumns.writeTime(column));
  }

  @Override
  public Plan plan(List<Column> extra) {
    Plan present = extra.isEmpty()
        ? relation.plan()
        : relation.read(
            Stream.concat(relation.columns().stream(), extra.stream()).toList());
    Plan rows = extent.isPresent() ? present : PastTables.reading(present, extent);
    if (extra.isEmpty()) {
      return rows;
    }
    List<Expr> fields = new ArrayList<>(Exprs.fields(rows.types()));
    for (int i = 0, at = relation.columns().size(); i < extra.size(); i++, at++) {
      Expr date = ClockTimes.inZone(stored(extra.get(i), fields, at), ClockTimes.zone(context));
      // A cast even to DATE, so that the result does not pass for one of the table's columns.
      fields.set(
          at,
          Types.cast(
              date, extra.get(i).equals(AS_IN_PHOENIX) ? DataType.DATE : DataType.TIMESTAMP));
    }
    return new Plan.Project(rows, fields);
  }

  /** A NULL takes no room, so it has no write time, even where a write set it. */
  private Expr stored(Column pseudo, List<Expr> fields, int place) {
    if (!PseudoColumns.isWriteTime(pseudo)) {
      return fields.get(place);
    }
    int written = relation.columns().stream()
        .map(Column::id)
        .toList()
        .indexOf(PseudoColumns.writtenId(pseudo));
    return Exprs.call(
        Operator.CASE,
        DataType.DATE,
        Exprs.predicate(Operator.IS_NULL, fields.get(written)),
        new Expr.Literal(null, DataType.DATE),
        fields.get(place));
  }
}
