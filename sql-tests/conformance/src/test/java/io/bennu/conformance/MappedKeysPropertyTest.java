package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cells.CellStore;
import io.bennu.cells.Family;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Whatever its key, a mapped raw table answers like an ordinary table with the same rows. */
class MappedKeysPropertyTest {
  private static final List<String> OPERATORS = List.of("=", "=", "<", "<=", ">", ">=", "<>");

  /** A type, values that a row key can hold, and more that it can only be compared with. */
  private record Type(String name, String stored, String others) {}

  private static final List<Type> TYPES = List.of(
      new Type("VARCHAR", "'a','ab','a b','b','é','ba'", "'','aa','c',E'a\\u0000'"),
      new Type("CHAR(2)", "'a','ab','a!','b','  '", "'','abc',E'a\\t','é'"),
      new Type("INTEGER", "-256,-1,0,255,256,2147483647", "0.5,-3000000000,511"),
      new Type("UNSIGNED_TINYINT", "0,1,127", "-1,128,5"),
      new Type("UNSIGNED_LONG", "0,255,65535,9223372036854775807", "-1,256"),
      new Type("FLOAT", "-1.5,0,0.25,3", "0.1,-1e60,2"),
      new Type("DECIMAL", "-100,-1.05,-1,0,0.001,1,1.01,100", "-1.051,1e-30,99"),
      new Type("DECIMAL(5,2)", "-1.05,0,2.55,2.56", "2.555,1000"),
      new Type("BINARY(2)", "X'0000',X'00FF',X'FF00',X'FFFF'", "X'00',X'FFFF01'"),
      new Type("BOOLEAN", "TRUE,FALSE", "TRUE"),
      new Type(
          "TIMESTAMP",
          "'1969-12-31 23:59:59','2020-01-01 00:00:00','2020-01-01 00:00:00.000999999'",
          "'2020-01-01 00:00:00.001'"));

  private final long seed = Long.getLong("seed", 1618);
  private final Random random = new Random(seed);

  @Test
  void keyPredicatesAndOrderAgree() throws Exception {
    System.out.println("MappedKeysPropertyTest seed " + seed);
    try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.MEM);
        Connection connection = database.connect()) {
      for (int round = 0; round < 12 * Integer.getInteger("scale", 1); round++) {
        connection.unwrap(CellStore.class).createTable("MAPPED", Family.named("0"));
        compare(connection);
        Sql.run(connection, "DROP TABLE mapped", "DROP TABLE plain");
      }
    }
  }

  private void compare(Connection connection) throws Exception {
    List<Type> types =
        random.ints(1 + random.nextInt(3), 0, TYPES.size()).mapToObj(TYPES::get).toList();
    List<String> columns = new ArrayList<>();
    List<String> key = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      columns.add("k" + i + " " + types.get(i).name);
      key.add("k" + i + (random.nextBoolean() ? " DESC" : ""));
    }
    List<String> rows = new ArrayList<>();
    for (int row = 0; row < 40; row++) {
      int notNull = random.nextInt(types.size());
      List<String> values = new ArrayList<>();
      for (Type type : types) {
        boolean nullable =
            values.size() != notNull && List.of("VARCHAR", "DECIMAL").contains(type.name);
        values.add(pick(type.stored + (nullable ? ",NULL" : "")));
      }
      rows.add("(" + String.join(", ", values) + ", " + row + ")");
    }
    String definition = " (%s, v INTEGER, PRIMARY KEY (%s))"
        .formatted(String.join(", ", columns), String.join(", ", key));
    for (String table : List.of("mapped", "plain")) {
      Sql.run(
          connection,
          "CREATE TABLE " + table + definition,
          "UPSERT INTO " + table + " VALUES " + String.join(", ", rows));
    }
    for (int i = 0; i < 15; i++) {
      String where = " WHERE " + condition(types) + (i % 3 == 0 ? " OR " + condition(types) : "");
      for (String query : List.of(
          "SELECT * FROM %s" + where + " ORDER BY " + String.join(", ", key),
          "SELECT value FROM TABLE(CELLS('%s'))" + where + " AND qualifier = 'V' ORDER BY 1")) {
        assertThat(Sql.rows(connection, query.replace("%s", "mapped")))
            .as("seed %d: %s: %s", seed, definition, query)
            .isEqualTo(Sql.rows(connection, query.replace("%s", "plain")));
      }
    }
  }

  private String condition(List<Type> types) {
    return random
        .ints(1 + random.nextInt(3), 0, types.size())
        .mapToObj(part -> "k" + part + " " + test(types.get(part)))
        .collect(Collectors.joining(" AND "));
  }

  private String test(Type type) {
    String values = type.stored + "," + type.others;
    return switch (random.nextInt(8)) {
      case 0 -> pick("IS NULL,IS NOT NULL");
      case 1 -> "IN (" + pick(values) + ", " + pick(values) + ")";
      case 2 ->
        type.name.contains("CHAR") ? "LIKE " + pick("'a%','a %','ab%','é%'") : "IS NOT NULL";
      default -> OPERATORS.get(random.nextInt(OPERATORS.size())) + " " + pick(values);
    };
  }

  private String pick(String choices) {
    String[] all = choices.split(",", -1);
    return all[random.nextInt(all.length)];
  }
}
