package io.bennu.parser;

import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A parsed statement. Its names have not been looked up. */
public sealed interface Statement {
  <R> R accept(Visitor<R> visitor);

  /** One method for each kind of statement. */
  interface Visitor<R> {
    R query(Query query);

    R lock(Lock lock);

    R insert(Insert insert);

    R change(Change change);

    R merge(Merge merge);

    R define(Define define);

    R control(Control control);

    R explain(Explain explain);
  }

  /** A SELECT, VALUES, UNION or WITH. */
  record Query(SqlNode query) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.query(this);
    }
  }

  /** A query with FOR UPDATE, and the tables or columns after its OF, if any. */
  record Lock(SqlNode query, List<SqlIdentifier> names) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.lock(this);
    }
  }

  /**
   * The table that a statement writes.
   *
   * @param alias the name that qualifies the table's columns
   * @param returning the select items after RETURNING; empty if there is none
   */
  record Target(SqlIdentifier name, String alias, List<SqlNode> returning) {}

  /** One item of SET. */
  record Assignment(SqlIdentifier column, SqlNode value) {}

  /**
   * The rows of an UPSERT or INSERT. DEFAULT VALUES is one empty row.
   *
   * @param columns empty if none are listed
   * @param overriding whether it says OVERRIDING SYSTEM VALUE
   * @param rows those of VALUES; empty if there is a query
   */
  record NewRows(
      List<SqlIdentifier> columns,
      boolean overriding,
      List<List<SqlNode>> rows,
      @Nullable SqlNode query) {}

  /** ON DUPLICATE KEY. IGNORE assigns nothing, and UPDATE_ONLY does not insert. */
  record OnDuplicate(boolean inserts, List<Assignment> assignments, List<SqlIdentifier> key) {}

  /** An UPSERT or INSERT. */
  record Insert(
      boolean upsert, Target target, NewRows rows, @Nullable OnDuplicate onDuplicate)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.insert(this);
    }
  }

  /**
   * An UPDATE, or a DELETE if nothing is assigned.
   *
   * @param rows a query for the rows to change, whose select list and FROM are left empty
   */
  record Change(Target target, List<Assignment> assignments, SqlNode rows) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.change(this);
    }
  }

  /** What a WHEN of MERGE does. */
  enum Reaction {
    INSERT,
    UPDATE,
    DELETE,
    NOTHING
  }

  /**
   * A WHEN of MERGE.
   *
   * @param assignments for UPDATE
   * @param row for INSERT
   */
  record When(
      boolean matched,
      @Nullable SqlNode condition,
      Reaction reaction,
      List<Assignment> assignments,
      @Nullable NewRows row) {}

  /** A MERGE. Its source is an item of FROM, whose columns {@code sourceAlias} qualifies. */
  record Merge(Target target, SqlNode source, String sourceAlias, SqlNode on, List<When> clauses)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.merge(this);
    }
  }

  /** DDL or maintenance. */
  record Define(Definition definition) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.define(this);
    }
  }

  /** A statement about the session itself, with the query if it declares a cursor. */
  record Control(SessionCommand command, @Nullable Query query) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.control(this);
    }
  }

  /** EXPLAIN of a query or a write. */
  record Explain(Statement statement, boolean withRegions, boolean analyze) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.explain(this);
    }
  }
}
