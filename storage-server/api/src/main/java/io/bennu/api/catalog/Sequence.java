package io.bennu.api.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A named source of numbers. A tenant's own hides a global one of the same name.
 *
 * @param next the value that was next when a store was asked for the object, or null if none is
 *     left
 */
public record Sequence(
    long id,
    int version,
    String tenant,
    TableName name,
    SequenceOptions options,
    @Nullable Long next)
    implements CatalogObject {
  public Sequence withNext(@Nullable Long value) {
    return new Sequence(id, version, tenant, name, options, value);
  }

  @Override
  public Kind kind() {
    return Kind.SEQUENCE;
  }
}
