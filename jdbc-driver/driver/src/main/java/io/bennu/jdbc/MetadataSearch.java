package io.bennu.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.catalog.NamePattern;
import io.bennu.api.catalog.NameSearch;
import org.jspecify.annotations.Nullable;

/**
 * The names that a metadata call asks for. Nothing is in a catalog.
 *
 * @param anySchema whether the call leaves the schema open
 * @param anyName whether it leaves the name open
 */
record MetadataSearch(NameSearch names, boolean anySchema, boolean anyName) {
  static MetadataSearch like(
      @Nullable String catalog, @Nullable String schema, @Nullable String name) {
    NameSearch names =
        new NameSearch(requireNonNullElse(schema, "%"), requireNonNullElse(name, "%"));
    return new MetadataSearch(
        isOpen(catalog) || "".equals(catalog) ? names : NameSearch.NONE,
        isOpen(schema),
        isOpen(name));
  }

  static MetadataSearch exactly(
      @Nullable String catalog, @Nullable String schema, @Nullable String name) {
    return like(catalog, NamePattern.only(schema), NamePattern.only(name));
  }

  private static boolean isOpen(@Nullable String pattern) {
    return pattern == null || pattern.equals("%");
  }
}
