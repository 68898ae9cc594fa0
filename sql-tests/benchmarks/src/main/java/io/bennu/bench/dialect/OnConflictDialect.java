package io.bennu.bench.dialect;

/** The databases that spell an upsert as PostgreSQL does. */
abstract class OnConflictDialect extends Dialect {
  OnConflictDialect(String url) {
    super(url);
  }

  @Override
  public String upsert(Table table) {
    return "%s ON CONFLICT (%s) DO UPDATE SET %s"
        .formatted(
            insert(table),
            table.key(),
            table.eachValue(column -> column.name() + " = excluded." + column.name()));
  }
}
