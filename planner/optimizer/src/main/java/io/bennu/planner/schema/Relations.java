package io.bennu.planner.schema;

import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.planner.PlanningContext;

/** Finds the relation that a name stands for. */
public final class Relations {
  private Relations() {}

  /** As the session's reads see it. Fails if there is none. */
  public static Relation toRead(PlanningContext context, TableName name) {
    return Relation.Stored.of(
        context.tableToRead(name).orElseThrow(() -> SchemaRules.unknownTable(name)));
  }

  /** As it is today. Fails if there is none, or if it cannot be written. */
  public static Relation.Stored toWrite(PlanningContext context, TableName name) {
    return Relation.Stored.of(
        context.tableToWrite(name).orElseThrow(() -> SchemaRules.unknownTable(name)));
  }
}
