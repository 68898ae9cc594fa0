package io.bennu.api.catalog;

/** A named source of numbers. A tenant's own hides a global one of the same name. */
public record Sequence(long id, int version, String tenant, TableName name, SequenceOptions options)
    implements CatalogObject {
  @Override
  public Kind kind() {
    return Kind.SEQUENCE;
  }
}
