package io.bennu.planner.bind;

import io.bennu.api.plan.Expr;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;

/**
 * {@code TABLE(FUNCTION('table', arguments))}.
 *
 * @param table the name inside the string, at the string's position
 * @param arguments those after the name. They read no column. A bare parameter or NULL still has an
 *     open type.
 */
public record TableCall(String function, SqlIdentifier table, List<Expr> arguments) {}
