package io.bennu.planner.bind;

import io.bennu.parser.SqlText;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.schema.Relation;
import java.util.function.Function;
import org.apache.calcite.sql.SqlIdentifier;

/**
 * What the maker of a {@link FromTable} knows of the statement.
 *
 * @param parameterCount of the statement's own parameters
 * @param relations finds a name as the session's reads see it, or fails
 */
public record FromContext(
    SqlText text,
    PlanningContext planning,
    int parameterCount,
    Function<SqlIdentifier, Relation> relations) {}
