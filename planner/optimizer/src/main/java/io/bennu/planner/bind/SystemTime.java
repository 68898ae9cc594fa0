package io.bennu.planner.bind;

import io.bennu.api.plan.Expr;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/**
 * A FOR SYSTEM_TIME clause.
 *
 * @param times one for AS OF, two for a period and none for ALL. They read no column. A bare
 *     parameter or NULL still has an open type.
 * @param written for the position in a message
 */
public record SystemTime(Kind kind, List<Expr> times, SqlNode written) {
  /** The word after SYSTEM_TIME. */
  public enum Kind {
    AS_OF,
    BETWEEN,
    FROM_TO,
    ALL
  }
}
