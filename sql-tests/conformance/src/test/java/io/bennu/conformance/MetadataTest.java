package io.bennu.conformance;

import static io.bennu.conformance.Sql.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetadataTest extends OnEveryUrl {
  private DatabaseMetaData metadata;

  @BeforeEach
  void createTables() throws SQLException {
    run(
        "CREATE TABLE shop.sale_log (region CHAR(2) NOT NULL, day_no INTEGER NOT NULL,"
            + " m.price DECIMAL(8,2), note VARCHAR(20) DEFAULT 'it''s'"
            + " CONSTRAINT pk PRIMARY KEY (region, day_no DESC))",
        "CREATE TABLE shop.salexlog (k BIGINT PRIMARY KEY)",
        "CREATE TABLE zone_list (k BIGINT PRIMARY KEY)");
    metadata = connection.getMetaData();
  }

  private List<String> tables(String schema, String name, String... types) throws SQLException {
    return rows(
        metadata.getTables(null, schema, name, types.length == 0 ? null : types),
        "TABLE_SCHEM",
        "TABLE_NAME");
  }

  @Test
  void tablesMatchPatterns() throws SQLException {
    assertThat(tables(null, "%"))
        .containsExactly("NULL | ZONE_LIST", "SHOP | SALEXLOG", "SHOP | SALE_LOG");
    assertThat(tables("", null, "VIEW", "TABLE")).containsExactly("NULL | ZONE_LIST");
    assertThat(tables("S%P", "SALE_LOG")).hasSize(2);
    assertThat(tables("SHOP", "%\\_L%")).containsExactly("SHOP | SALE_LOG");
    assertThat(tables(null, "SALE.LOG")).isEmpty();
    assertThat(tables(null, null, "VIEW")).isEmpty();
    assertThat(rows(metadata.getSchemas())).containsExactly("SHOP | NULL");
    assertThat(rows(metadata.getTableTypes())).containsExactly("TABLE");
  }

  @Test
  void columnsHaveTypesFamiliesAndKeyPlaces() throws SQLException {
    assertThat(rows(
            metadata.getColumns(null, "SHOP", "SALE\\_LOG", "%"),
            "ORDINAL_POSITION",
            "COLUMN_NAME",
            "DATA_TYPE",
            "TYPE_NAME",
            "COLUMN_SIZE",
            "DECIMAL_DIGITS",
            "IS_NULLABLE",
            "COLUMN_DEF",
            "COLUMN_FAMILY",
            "KEY_SEQ"))
        .containsExactly(
            "1 | REGION | 1 | CHAR | 2 | NULL | NO | NULL | NULL | 1",
            "2 | DAY_NO | 4 | INTEGER | 10 | 0 | NO | NULL | NULL | 2",
            "3 | PRICE | 3 | DECIMAL | 8 | 2 | YES | NULL | M | NULL",
            "4 | NOTE | 12 | VARCHAR | 20 | NULL | YES | 'it''s' | 0 | NULL");
  }

  @Test
  void primaryKeysAreOrderedByName() throws SQLException {
    assertThat(rows(
            metadata.getPrimaryKeys(null, "SHOP", "SALE_LOG"),
            "COLUMN_NAME",
            "KEY_SEQ",
            "ASC_OR_DESC"))
        .containsExactly("DAY_NO | 2 | D", "REGION | 1 | A");
  }

  @Test
  void everyListedTypeCanBeDeclared() throws SQLException {
    List<String> types = rows(metadata.getTypeInfo(), "TYPE_NAME");
    run("CREATE TABLE every (k INTEGER PRIMARY KEY"
        + types.stream()
            .map(type -> ", c_" + type + " " + type + (type.matches("CHAR|BINARY") ? "(3)" : ""))
            .collect(joining())
        + ")");
    assertThat(rows(metadata.getColumns(null, null, "EVERY", "C%"), "TYPE_NAME"))
        .contains("UNSIGNED_INT", "TIMESTAMP")
        .isEqualTo(types);
  }

  @Test
  void resultColumnsNameTheirSource() throws SQLException {
    ResultSetMetaData columns = connection
        .prepareStatement("SELECT price AS cost, day_no + 1, region FROM shop.sale_log")
        .getMetaData();
    assertThat(List.of(
            columns.getColumnLabel(1),
            columns.getColumnName(1),
            columns.getSchemaName(1),
            columns.getTableName(1)))
        .containsExactly("COST", "PRICE", "SHOP", "SALE_LOG");
    assertThat(List.of(columns.getColumnType(1), columns.getPrecision(1), columns.getScale(1)))
        .containsExactly(Types.DECIMAL, 8, 2);
    assertThat(columns.getTableName(2)).isEmpty();
    assertThat(columns.isNullable(3)).isEqualTo(ResultSetMetaData.columnNoNulls);
  }

  @Test
  void whatBennuLacksIsEmptyWithTheSpecifiedColumns() throws SQLException {
    ResultSet indexes = metadata.getIndexInfo(null, null, "ZONE_LIST", false, true);
    assertThat(indexes.findColumn("FILTER_CONDITION")).isEqualTo(13);
    assertThat(indexes.next()).isFalse();
    ResultSet keys = metadata.getImportedKeys(null, null, "ZONE_LIST");
    assertThat(keys.findColumn("DEFERRABILITY")).isEqualTo(14);
    assertThat(keys.next()).isFalse();
  }

  @Test
  void listedFunctionsAndClaimedFeaturesWork() throws SQLException {
    Map<String, String> arguments = Map.of(
        "ATAN2|MOD|POWER|ROUND|TRUNCATE",
        "2, 1",
        "PI|RAND|NOW",
        "",
        "REPLACE",
        "'a', 'b', 'c'",
        "SUBSTRING",
        "'abc', 1, 2");
    Map<String, String> usual = Map.of(
        metadata.getNumericFunctions(),
        "1",
        metadata.getStringFunctions(),
        "'a'",
        metadata.getTimeDateFunctions(),
        "{ts '2024-02-03 04:05:06'}");
    for (Map.Entry<String, String> list : usual.entrySet()) {
      for (String name : list.getKey().split(",", -1)) {
        String given = arguments.keySet().stream()
            .filter(name::matches)
            .findFirst()
            .map(arguments::get)
            .orElse(list.getValue());
        assertThat(query("SELECT {fn " + name + "(" + given + ")}"))
            .as(name)
            .hasSize(1)
            .doesNotContain("NULL");
      }
    }
    run("UPSERT INTO zone_list VALUES (1), (2)");
    for (String sql : List.of(
        "SELECT k FROM zone_list WHERE k > ANY (SELECT k FROM zone_list)",
        "SELECT k FROM zone_list z WHERE EXISTS (SELECT 1 FROM zone_list y WHERE y.k < z.k)",
        "SELECT MAX(k) FROM zone_list UNION SELECT k FROM zone_list WHERE k IN (SELECT 2)",
        "SELECT z.k FROM shop.salexlog s FULL JOIN zone_list z ON s.k = z.k ORDER BY -z.k LIMIT 1")) {
      assertThat(query(sql)).as(sql).containsExactly("2");
    }
  }
}
