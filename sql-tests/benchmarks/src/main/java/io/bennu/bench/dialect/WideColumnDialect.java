package io.bennu.bench.dialect;

/** What Bennu and Phoenix share: column families, {@code UPSERT} and {@code CurrentSCN}. */
abstract class WideColumnDialect extends Dialect {
  WideColumnDialect(String url) {
    super(url);
  }

  @Override
  public boolean hasTimeTravel() {
    return true;
  }

  @Override
  public String insert(Table table) {
    return upsert(table);
  }

  @Override
  public String upsert(Table table) {
    return "UPSERT INTO " + table.withParameters();
  }

  @Override
  String define(Column column) {
    return (column.isKey() ? "" : column.family() + ".") + super.define(column);
  }

  @Override
  String type(Column column) {
    return column.type();
  }

  @Override
  public String increment(Table table, String column) {
    return "UPSERT INTO %1$s (%2$s, %3$s) VALUES (?, 1) ON DUPLICATE KEY UPDATE %3$s = %3$s + 1"
        .formatted(table.name(), table.key(), column);
  }

  @Override
  String indexed(Table table, String column, String covered) {
    return "(" + column + ") INCLUDE (" + covered + ")";
  }

  @Override
  public String createEmpty(Table table) {
    return create(table);
  }

  @Override
  public String createSalted(Table table) {
    return create(table) + (options().isEmpty() ? "" : ", ") + "SALT_BUCKETS=16";
  }

  @Override
  public String set(Table table, String column) {
    return "UPSERT INTO %s (%s, %s) VALUES (?, %s)"
        .formatted(table.name(), column, table.key(), table.eachKey(key -> "?", ", "));
  }

  @Override
  public String copy(Table table, String query) {
    return "UPSERT INTO " + table.name() + " " + query;
  }
}
