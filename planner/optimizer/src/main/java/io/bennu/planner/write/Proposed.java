package io.bennu.planner.write;

import io.bennu.api.catalog.Column;
import io.bennu.api.error.SqlError;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlShuttle;

/**
 * The row that met an existing key, which SQL calls EXCLUDED. Its values are bound as further
 * columns of the existing row.
 */
record Proposed(Target target, List<Column> written) {
  private static final String NAME = "EXCLUDED";
  private static final int FIRST_ID = 1 << 30;

  /** One for each written column, in order. */
  List<Column> standIns() {
    return IntStream.range(0, written.size())
        .mapToObj(i -> new Column(FIRST_ID + i, "", name(i), written.get(i).type(), true, null))
        .toList();
  }

  private static String name(int index) {
    return Target.UNSPELLABLE + NAME + index;
  }

  /** The written column, if the value is just {@code EXCLUDED.column}. */
  Optional<Column> named(SqlNode value) {
    if (!(value instanceof SqlIdentifier name)
        || name.names.size() < 2
        || !name.names.get(0).equals(NAME)
        || target.alias.equals(NAME)
        || target.relation.find(NAME, name.names.get(1)).isPresent()) {
      return Optional.empty();
    }
    Column column =
        target.find(List.of(name.getComponent(1, name.names.size()))).get(0);
    if (!written.contains(column)) {
      throw SqlError.UNKNOWN_COLUMN.with(
          name + " has no value, as the statement does not list that column.");
    }
    return Optional.of(column);
  }

  SqlNode withStandIns(SqlNode value) {
    return value.accept(new SqlShuttle() {
      @Override
      public SqlNode visit(SqlIdentifier name) {
        return named(name)
            .map(column -> new SqlIdentifier(
                List.of(target.alias, name(written.indexOf(column))), name.getParserPosition()))
            .orElse(name);
      }
    });
  }

  /** Refuses an ON CONFLICT that names other columns than those of the key. */
  void requireKey(List<SqlIdentifier> names) {
    List<Column> named = target.find(names);
    boolean whole = target.key.stream()
        .allMatch(part -> named.contains(part) || target.relation.fixed().containsKey(part.id()));
    if (!names.isEmpty() && !(whole && target.key.containsAll(named))) {
      throw SqlError.UNSUPPORTED.with("ON CONFLICT must name the primary key of "
          + target.relation.name() + ". For other columns, write MERGE.");
    }
  }
}
