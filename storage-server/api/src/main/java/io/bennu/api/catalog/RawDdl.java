package io.bennu.api.catalog;

import java.util.List;

/** The statements that are only about raw tables. The usual ones alter, truncate and drop them. */
public sealed interface RawDdl extends Ddl {
  /**
   * Makes a table whose key is the VARBINARY {@code ROW_KEY}, with no other column.
   *
   * @param families at least one
   * @param options with the families' retention; the store marks them as raw
   */
  record Create(TableName table, boolean ifNotExists, List<String> families, TableOptions options)
      implements RawDdl {}

  /** Adds those of the families that the table lacks. They take its retention until altered. */
  record AddFamilies(TableName table, List<String> families) implements RawDdl {}
}
