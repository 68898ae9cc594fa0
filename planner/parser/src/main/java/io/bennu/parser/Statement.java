package io.bennu.parser;


import io.bennu.api.catalog.TableName;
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

    R insert(Insert insert);

    R change(Change change);

    R define(Define define);

    R explain(Explain explain);
  }

  /** A SELECT, VALUES, UNION or WITH. */
  record Query(SqlNode query) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.query(this);
    }
  }

  /**
   * An UPSERT or INSERT.
   *
   * @param columns empty if none are listed
   * @param rows those of VALUES; empty if there is a query
   */
  record Insert(
      boolean upsert,
      TableName table,
      List<SqlIdentifier> columns,
      List<List<SqlNode>> rows,
      @Nullable SqlNode query)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.insert(this);
    }
  }

  /** One item of SET. */
  record Assignment(SqlIdentifier column, SqlNode value) {}

  /**
   * An UPDATE, or a DELETE if nothing is assigned.
   *
   * @param alias the name that qualifies the table's columns
   * @param rows a query for the rows to change, whose select list is left empty
   */
  record Change(TableName table, String alias, List<Assignment> assignments, SqlNode rows)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.change(this);
    }
  }

  /** DDL or maintenance. */
  record Define(Definition definition) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.define(this);
    }
  }

  /** EXPLAIN of a query or a write. */
  record Explain(Statement statement) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.explain(this);
    }
  }
}
