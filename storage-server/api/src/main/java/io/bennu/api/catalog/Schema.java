package io.bennu.api.catalog;

/**
 * A schema that CREATE SCHEMA made. Other objects may name one that it did not.
 *
 * @param name has no schema of its own
 */
public record Schema(long id, int version, String tenant, TableName name) implements CatalogObject {
  @Override
  public Kind kind() {
    return Kind.SCHEMA;
  }
}
