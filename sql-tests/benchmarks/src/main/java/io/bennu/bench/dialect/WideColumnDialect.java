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
}
