package io.bennu.planner.write;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.WorkTable;
import io.bennu.planner.ResultColumn;
import java.util.List;

/**
 * The RETURNING of a write: a query over the rows as they were written, or for a DELETE as they
 * were.
 *
 * @param plan reads those rows as the {@link WorkTable} with the id {@link #ROWS}
 * @param read the columns of that work table
 * @param before for each of those, the field of the statement's source that holds its value where
 *     the statement sets none. Empty for an UPSERT or INSERT.
 */
public record Returning(
    Plan plan, List<ResultColumn> columns, List<Column> read, List<Integer> before) {
  public static final int ROWS = -1;
}
