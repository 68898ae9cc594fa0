package io.bennu.api.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** DDL of an index, which lies in the schema of its table or view. */
public sealed interface IndexDdl extends Ddl {
  /** One of the expressions that an index is ordered by. */
  record Part(ExpressionDefinition expression, boolean descending) {}

  /** Returns once the index is filled. Writes go on meanwhile. */
  record Create(
      TableName table,
      String name,
      boolean ifNotExists,
      Index.Type type,
      boolean unique,
      List<Part> parts,
      List<ColumnName> include,
      @Nullable ExpressionDefinition filter)
      implements IndexDdl {}

  /** ALTER INDEX. Phoenix's ACTIVE is USABLE, which rebuilds an index that was disabled. */
  record Alter(TableName table, String name, boolean ifExists, Action action) implements IndexDdl {}

  /** DROP INDEX. */
  record Drop(TableName table, String name, boolean ifExists) implements IndexDdl {}

  /** What ALTER INDEX does. */
  enum Action {
    USABLE,
    UNUSABLE,
    DISABLE,
    REBUILD
  }
}
