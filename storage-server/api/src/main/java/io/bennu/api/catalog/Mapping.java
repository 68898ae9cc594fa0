package io.bennu.api.catalog;

import io.bennu.api.io.Added;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns that SQL sees in a raw table, as CREATE VIEW without AS or CREATE TABLE declared
 * them. The key's parts lie in the row key, and each other column is the cell of its family and
 * name, all in Phoenix's bytes.
 *
 * @param rowKey the raw table's own key
 * @param columns in the order of {@code SELECT *}; no id is the row key's
 * @param writable whether it is a table to SQL, rather than a view
 * @param source the foreign table that holds the cells, or null if the database does
 */
public record Mapping(
    Column rowKey,
    List<Column> columns,
    List<KeyPart> key,
    String keyName,
    boolean writable,
    @Added @Nullable String source) {
  public Mapping withColumns(List<Column> others) {
    return new Mapping(rowKey, others, key, keyName, writable, source);
  }
}
