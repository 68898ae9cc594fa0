package io.bennu.jdbc;

import io.bennu.api.catalog.TableName;
import io.bennu.planner.describe.NamePattern;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The names that a metadata call asks for. Nothing is in a catalog.
 *
 * @param anySchema whether the call leaves the schema open
 * @param anyName whether it leaves the name open
 */
record MetadataSearch(
    Predicate<String> schema, Predicate<String> name, boolean anySchema, boolean anyName)
    implements Predicate<TableName> {
  static MetadataSearch like(
      @Nullable String catalog, @Nullable String schema, @Nullable String name) {
    return new MetadataSearch(
        within(catalog, NamePattern.of(schema)),
        NamePattern.of(name),
        isOpen(schema),
        isOpen(name));
  }

  static MetadataSearch exactly(
      @Nullable String catalog, @Nullable String schema, @Nullable String name) {
    return new MetadataSearch(
        within(catalog, other -> schema == null || schema.equals(other)),
        other -> name == null || name.equals(other),
        schema == null,
        name == null);
  }

  private static Predicate<String> within(@Nullable String catalog, Predicate<String> schema) {
    return isOpen(catalog) || "".equals(catalog) ? schema : other -> false;
  }

  private static boolean isOpen(@Nullable String pattern) {
    return pattern == null || pattern.equals("%");
  }

  @Override
  public boolean test(TableName table) {
    return schema.test(table.schema()) && name.test(table.name());
  }
}
