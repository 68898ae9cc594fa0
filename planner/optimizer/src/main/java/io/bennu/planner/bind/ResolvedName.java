package io.bennu.planner.bind;

import io.bennu.planner.schema.Relation;
import org.apache.calcite.sql.SqlIdentifier;

/** A name in FROM whose relation is already chosen, such as the target of a write. */
public final class ResolvedName extends SqlIdentifier {
  private final Relation relation;

  public ResolvedName(SqlIdentifier written, Relation relation) {
    super(written.names, written.getParserPosition());
    this.relation = relation;
  }

  public Relation relation() {
    return relation;
  }
}
