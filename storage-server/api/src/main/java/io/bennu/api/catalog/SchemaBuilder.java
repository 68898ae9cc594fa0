package io.bennu.api.catalog;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table's definition while it is being changed. */
public final class SchemaBuilder {
  private String keyName;
  private final List<KeyPart> key;
  private final Map<Integer, Column> columns = new LinkedHashMap<>();
  private final Set<Ddl.ColumnName> names = new HashSet<>();
  private final Set<String> families;
  private long id;
  private long originId;
  private int version;
  private long timestamp;
  private TableName name;
  private TableOptions options;
  private List<Check> checks;
  private int nextColumnId;
  private @Nullable Mapping mapping;

  public SchemaBuilder(TableSchema schema) {
    originId = schema.originId();
    keyName = schema.keyName();
    key = new ArrayList<>(schema.key());
    families = new LinkedHashSet<>(schema.families());
    id = schema.id();
    version = schema.version();
    timestamp = schema.timestamp();
    name = schema.name();
    options = schema.options();
    checks = schema.checks();
    mapping = schema.mapping();
    nextColumnId = schema.nextColumnId();
    schema.columns().forEach(this::put);
  }

  /** A first version, as yet without columns. */
  public SchemaBuilder(long id, TableName name, TableOptions options, String keyName) {
    this(new TableSchema(
        id, 1, 0, name, List.of(), List.of(), List.of(), options, 0, id, keyName, List.of()));
  }

  public int nextColumnId() {
    return nextColumnId;
  }

  /** Whether a visible column has this name in this family, or is a key column of this name. */
  public boolean has(String family, String columnName) {
    return names.contains(new Ddl.ColumnName(family, columnName))
        || names.contains(new Ddl.ColumnName("", columnName));
  }

  /** Adds a column, or replaces the one with its id. */
  public SchemaBuilder put(Column column) {
    forgetName(columns.put(column.id(), column));
    if (columns.size() > SchemaRules.MAX_COLUMNS) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "Table %s would have more than %d columns. Use dynamic columns, or a second table."
              .formatted(name, SchemaRules.MAX_COLUMNS));
    }
    if (!column.hidden()) {
      names.add(new Ddl.ColumnName(column.family(), column.name()));
    }
    if (!column.isKey()) {
      families.add(column.family());
    }
    nextColumnId = Math.max(nextColumnId, column.id() + 1);
    return this;
  }

  /** Also takes the column out of the key, and drops the checks that read it. */
  public SchemaBuilder remove(int columnId) {
    forgetName(columns.remove(columnId));
    key.removeIf(part -> part.column().id() == columnId);
    return checks(checks.stream()
        .filter(check -> !check.condition().columnIds().contains(columnId))
        .toList());
  }

  private void forgetName(@Nullable Column column) {
    if (column != null && !column.hidden()) {
      names.remove(new Ddl.ColumnName(column.family(), column.name()));
    }
  }

  public SchemaBuilder addKeyPart(Column column, boolean descending) {
    if (key.size() == SchemaRules.MAX_KEY_COLUMNS) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The key of %s would have more than %d columns. Use fewer, or a hash of them."
              .formatted(name, SchemaRules.MAX_KEY_COLUMNS));
    }
    key.add(new KeyPart(column, descending));
    return put(column);
  }

  /** Forgets the families that hold no visible column. */
  public SchemaBuilder dropUnseenFamilies() {
    families.retainAll(names.stream().map(Ddl.ColumnName::family).collect(Collectors.toSet()));
    options = options.forFamilies(families);
    return this;
  }

  /** Has only these families, in this order. */
  public SchemaBuilder families(List<String> value) {
    families.clear();
    families.addAll(value);
    options = options.forFamilies(families);
    return this;
  }

  public SchemaBuilder id(long value) {
    id = value;
    return this;
  }

  public SchemaBuilder originId(long value) {
    originId = value;
    return this;
  }

  public SchemaBuilder version(int value) {
    version = value;
    return this;
  }

  public SchemaBuilder timestamp(long value) {
    timestamp = value;
    return this;
  }

  public SchemaBuilder name(TableName value) {
    name = value;
    return this;
  }

  public SchemaBuilder options(TableOptions value) {
    options = value;
    return this;
  }

  public SchemaBuilder keyName(String value) {
    keyName = value;
    return this;
  }

  public SchemaBuilder checks(List<Check> value) {
    checks = value;
    return this;
  }

  public SchemaBuilder mapping(@Nullable Mapping value) {
    mapping = value;
    return this;
  }

  public TableSchema build() {
    return new TableSchema(
        id,
        version,
        timestamp,
        name,
        List.copyOf(columns.values()),
        key.stream()
            .map(part ->
                new KeyPart(requireNonNull(columns.get(part.column().id())), part.descending()))
            .toList(),
        families.isEmpty() ? List.of(options.defaultFamily()) : List.copyOf(families),
        options,
        nextColumnId,
        originId,
        keyName,
        checks,
        mapping);
  }
}
