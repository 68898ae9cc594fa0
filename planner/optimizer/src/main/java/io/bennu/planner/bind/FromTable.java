package io.bennu.planner.bind;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Plan;
import io.bennu.planner.schema.Relation;
import java.util.List;
import java.util.Optional;

/** A relation in FROM, with what a query can read of it besides the columns of {@code *}. */
public interface FromTable {
  /** Its columns are those of {@code *}. */
  Relation relation();

  /**
   * The columns that can be named, but that {@code *} leaves out. One that is called {@code F()}
   * answers the call of that name, if {@link RowFunctions} lists it.
   */
  default List<Column> unlisted() {
    return List.of();
  }

  /** The column that answers WRITETIME for one of the relation's. Empty if there is none. */
  default Optional<Column> writeTime(Column column) {
    return Optional.empty();
  }

  /**
   * The rows, with a field for each column of the relation and then for each of these, which came
   * from {@link #unlisted} and {@link #writeTime}.
   */
  default Plan plan(List<Column> extra) {
    return relation().plan();
  }
}
