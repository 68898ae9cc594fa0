package io.bennu.planner.dynamic;

import io.bennu.parser.DynamicColumn;
import io.bennu.planner.bind.FromContext;
import io.bennu.planner.schema.Relation;
import java.util.List;

/** Adds the columns that a statement declares to a relation. */
public final class DynamicColumns {
  private DynamicColumns() {}

  /** The relation with these columns, of which there is at least one, after its own. */
  public static Relation extend(
      Relation relation, List<DynamicColumn> columns, FromContext context) {
    throw context.text().unsupported("A dynamic column", columns.get(0).name());
  }
}
