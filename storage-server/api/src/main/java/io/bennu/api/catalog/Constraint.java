package io.bennu.api.catalog;

import java.util.List;

/** A constraint as DDL gives it. The store makes up a name for one whose name is empty. */
public sealed interface Constraint {
  String name();

  /** Becomes a {@link Check}. */
  record Condition(String name, ExpressionDefinition condition) implements Constraint {}

  /** Becomes a unique {@link Index} of that name. */
  record Unique(String name, List<Ddl.ColumnName> columns) implements Constraint {}
}
