package io.bennu.api.copy;

import static java.util.stream.Collectors.joining;

import io.bennu.api.catalog.TableName;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.Collection;
import java.util.List;

/**
 * What a copy takes: all that lies in these schemas or has one of these names, or without either
 * everything.
 */
public record Choice(List<String> schemas, List<TableName> names) {
  public boolean isEverything() {
    return schemas.isEmpty() && names.isEmpty();
  }

  public boolean takes(TableName name) {
    return takesSchema(name.schema()) || names.contains(name);
  }

  public boolean takesSchema(String schema) {
    return isEverything() || schemas.contains(schema);
  }

  /**
   * Refuses a schema or a name that the source lacks.
   *
   * @param existing a schema's own name is empty
   */
  public void requireAmong(Collection<TableName> existing) {
    for (String schema : schemas) {
      if (existing.stream().noneMatch(name -> name.schema().equals(schema))) {
        throw lacking(schema.isEmpty() ? "without a schema" : "in the schema " + schema);
      }
    }
    for (TableName name : names) {
      if (!existing.contains(name)) {
        throw lacking("named " + name);
      }
    }
  }

  private static BennuException lacking(String what) {
    return SqlError.UNKNOWN_TABLE.with(
        "The source has nothing " + what + ". A name keeps its letter case only in double quotes.");
  }

  /** Refuses a copy of objects whose names the target has, if there are any. */
  public static void requireFree(Collection<String> taken) {
    int shown = 10;
    if (!taken.isEmpty()) {
      throw SqlError.TABLE_EXISTS.with(
          "The target already has %s%s. Drop or rename what is in the way, or choose other objects with --schema or --table."
              .formatted(
                  taken.stream().limit(shown).collect(joining(", ")),
                  taken.size() > shown ? " and " + (taken.size() - shown) + " more" : ""));
    }
  }
}
