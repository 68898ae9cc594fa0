package io.bennu.planner.past;

import io.bennu.planner.bind.FromContext;
import io.bennu.planner.bind.FromTable;
import io.bennu.planner.bind.SystemTime;
import io.bennu.planner.schema.Relation;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** Reads a name in FROM at a time. The time is null where the name has no FOR SYSTEM_TIME. */
public final class PastTables {
  private PastTables() {}

  /** What the name stands for, with the schema that the time calls for. */
  public static Relation relation(
      SqlIdentifier name, @Nullable SystemTime time, FromContext context) {
    return context.relations().apply(name);
  }

  /** The rows of that relation, which by now has the statement's dynamic columns too. */
  public static FromTable read(Relation relation, @Nullable SystemTime time, FromContext context) {
    if (time != null) {
      throw context.text().unsupported("FOR SYSTEM_TIME", time.written());
    }
    return () -> relation;
  }
}
