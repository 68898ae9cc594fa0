package io.bennu.api.catalog;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The names that a listing of the catalog asks for, as two {@link NamePattern}s. */
public record NameSearch(String schema, String name) {
  public static final NameSearch ALL = new NameSearch("%", "%");

  /** No name is empty. */
  public static final NameSearch NONE = new NameSearch("", "");

  /** A part that is null may be anything. */
  public static NameSearch exactly(@Nullable String schema, @Nullable String name) {
    return new NameSearch(NamePattern.only(schema), NamePattern.only(name));
  }

  public static NameSearch exactly(TableName name) {
    return exactly(name.schema(), name.name());
  }

  public Predicate<TableName> matcher() {
    NamePattern schemas = NamePattern.of(schema);
    NamePattern names = NamePattern.of(name);
    return table -> schemas.test(table.schema()) && names.test(table.name());
  }
}
