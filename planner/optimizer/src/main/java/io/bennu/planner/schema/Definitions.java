package io.bennu.planner.schema;

import io.bennu.parser.Definition;
import io.bennu.planner.PlannedStatement;

/** Plans the statements about the catalog. */
public final class Definitions {
  private Definitions() {}

  public static PlannedStatement plan(Definition definition) {
    return new PlannedStatement.Define(((Definition.Ready) definition).ddl());
  }
}
