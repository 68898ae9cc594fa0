package io.bennu.jdbc.session;

import io.bennu.api.Cursor;
import io.bennu.api.Store;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.write.SequenceUse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A projection with NEXT VALUE. It draws for a batch at a time, into further columns. */
final class DrawingProject {
  private final PlanRunner input;
  private final int width;
  private final Draws draws;
  private final DriverPlan projection;

  DrawingProject(Plan.Project project, Store store, Sequences sequences) {
    List<DataType> types = new ArrayList<>(project.input().types());
    width = types.size();
    draws = new Draws(project.expressions(), sequences);
    List<Expr> flagged = new ArrayList<>(Exprs.fields(types));
    flagged.addAll(draws.conditions);
    input = new PlanRunner(new Plan.Project(project.input(), flagged), store, sequences);
    types.addAll(Collections.nCopies(draws.size(), DataType.BIGINT));
    List<Expr> values = project.expressions().stream()
        .map(expr -> draws.bind(expr, slot -> new Expr.Field(width + slot, DataType.BIGINT)))
        .toList();
    projection = new DriverPlan(
        new Plan.Project(new Plan.Rows(types, List.of()), values), Plan.Rows.class::isInstance);
  }

  static boolean fits(Plan node) {
    return node instanceof Plan.Project
        && SequenceUse.draws(node.expressions()).findAny().isPresent();
  }

  Cursor open(@Nullable Object[] arguments, Reading reading) {
    return projection.open(
        arguments,
        unused -> numbered(input.open(arguments, reading), arguments),
        reading.cancelled());
  }

  private Cursor numbered(Cursor rows, @Nullable Object[] arguments) {
    return new Cursor() {
      @Override
      public @Nullable Batch next() {
        Batch batch = rows.next();
        return batch == null ? null : withValues(batch, arguments);
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  private Batch withValues(Batch rows, @Nullable Object[] arguments) {
    Vector[] columns = new Vector[width + draws.size()];
    for (int i = 0; i < width; i++) {
      columns[i] = rows.column(i);
    }
    for (int i = 0; i < draws.size(); i++) {
      Vector flags = rows.column(width + i);
      int[] drawing = IntStream.range(0, rows.rowCount())
          .map(rows::position)
          .filter(position -> Boolean.TRUE.equals(flags.box(DataType.BOOLEAN, position)))
          .toArray();
      long[] byPosition = new long[rows.size()];
      if (drawing.length > 0) {
        long[] drawn = draws.draw(i, drawing.length, arguments);
        for (int row = 0; row < drawn.length; row++) {
          byPosition[drawing[row]] = drawn[row];
        }
      }
      columns[width + i] = new LongVector(byPosition, null);
    }
    return new Batch(columns, rows.size()).select(rows.selection(), rows.rowCount());
  }
}
