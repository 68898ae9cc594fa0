package io.bennu.planner;

import io.bennu.api.Cursor;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.exec.CompiledPlan;
import io.bennu.exec.Scalar;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** Runs queries that read no table. */
final class Results {
  static final Instant START = Instant.parse("2030-05-06T07:08:09.123456Z");

  private Results() {}

  /** The values, the start time and the derived parameters, as the driver passes them. */
  static Object[] arguments(PlannedStatement statement, Object... values) {
    List<Object> arguments = new ArrayList<>(Arrays.asList(values));
    arguments.add(START);
    for (DerivedParameter derived : statement.derivedParameters()) {
      arguments.add(valueOf(derived, arguments.toArray()));
    }
    return arguments.toArray();
  }

  private static Object valueOf(DerivedParameter derived, Object[] arguments) {
    if (derived instanceof DerivedParameter.Computed computed) {
      return Scalar.of(computed.expression()).evaluate(arguments);
    }
    Plan plan = ((DerivedParameter.Queried) derived).plan();
    try (Cursor cursor = CompiledPlan.of(plan).open(arguments, null, () -> false)) {
      Batch row = cursor.next();
      return row.column(0).box(plan.types().get(0), row.position(0));
    }
  }

  /** The rows as text, with semicolons between them. */
  static String of(PlannedStatement.Query query, Object... values) {
    StringJoiner rows = new StringJoiner("; ");
    try (Cursor cursor =
        CompiledPlan.of(query.plan()).open(arguments(query, values), null, () -> false)) {
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        for (int row = 0; row < batch.rowCount(); row++) {
          StringJoiner text = new StringJoiner(", ");
          for (int i = 0; i < batch.width(); i++) {
            Object value = batch.column(i).box(query.columns().get(i).type(), batch.position(row));
            text.add(value == null ? "NULL" : Values.toText(value));
          }
          rows.add(text.toString());
        }
      }
    }
    return rows.toString();
  }

  static String of(String sql, Object... values) {
    return of(new TestCatalog(false).query(sql), values);
  }
}
