package io.bennu.conformance;

import static io.bennu.conformance.Sql.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.HashMap;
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
    assertThat(rows(metadata.getSchemas())).containsExactly("NULL | NULL", "SHOP | NULL");
    assertThat(rows(metadata.getTableTypes()))
        .containsExactly("CDC", "INDEX", "SEQUENCE", "SYSTEM TABLE", "TABLE", "VIEW");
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
  void viewsIndexesAndSequencesAreListedByType() throws SQLException {
    run(
        "CREATE VIEW shop.north (x.rank INTEGER) AS SELECT * FROM shop.sale_log WHERE region = 'N'",
        "CREATE VIEW sums AS SELECT region, SUM(price) AS total FROM shop.sale_log GROUP BY region",
        "CREATE INDEX by_note ON shop.sale_log (note)",
        "CREATE SEQUENCE count.ticket",
        "CREATE SCHEMA spare");
    assertThat(tables(null, null, "VIEW")).containsExactly("NULL | SUMS", "SHOP | NORTH");
    assertThat(tables(null, null, "SEQUENCE", "INDEX"))
        .containsExactly("SHOP | BY_NOTE", "COUNT | TICKET");
    assertThat(tables("SYSTEM", null))
        .contains("SYSTEM | CATALOG", "SYSTEM | SEQUENCE", "SYSTEM | TABLETS");
    assertThat(rows(metadata.getSchemas(), "TABLE_SCHEM"))
        .containsExactly("NULL", "COUNT", "SHOP", "SPARE");
    assertThat(rows(metadata.getSuperTables(null, "SHOP", "%"), "TABLE_NAME", "SUPERTABLE_NAME"))
        .containsExactly("NORTH | SALE_LOG");
    assertThat(rows(metadata.getColumns(null, null, "SUMS", null), "COLUMN_NAME", "TYPE_NAME"))
        .containsExactly("REGION | CHAR", "TOTAL | DECIMAL");
    assertThat(rows(metadata.getColumns(null, "SHOP", "NORTH", null), "COLUMN_NAME"))
        .containsExactly("REGION", "DAY_NO", "PRICE", "NOTE", "RANK");
    assertThat(rows(metadata.getColumns(null, "SHOP", "SALE\\_LOG", null), "COLUMN_NAME"))
        .containsExactly("REGION", "DAY_NO", "PRICE", "NOTE");
    assertThat(rows(metadata.getPrimaryKeys(null, "SHOP", "NORTH"), "COLUMN_NAME", "PK_NAME"))
        .containsExactly("DAY_NO | PK", "REGION | PK");
  }

  @Test
  void indexesListTheirDeclaredPartsWithTheUniqueOnesFirst() throws SQLException {
    run(
        "CREATE INDEX a_index ON shop.sale_log (UPPER(note), price DESC) WHERE day_no > 0",
        "CREATE UNIQUE INDEX z_index ON shop.sale_log (note) INCLUDE (price)",
        "ALTER TABLE shop.sale_log RENAME COLUMN note TO remark");
    String[] labels = {
      "INDEX_NAME",
      "NON_UNIQUE",
      "ORDINAL_POSITION",
      "COLUMN_NAME",
      "ASC_OR_DESC",
      "FILTER_CONDITION"
    };
    assertThat(rows(metadata.getIndexInfo(null, "SHOP", "SALE_LOG", false, true), labels))
        .containsExactly(
            "Z_INDEX | false | 1 | REMARK | A | NULL",
            "A_INDEX | true | 1 | UPPER(REMARK) | A | DAY_NO > 0",
            "A_INDEX | true | 2 | PRICE | D | DAY_NO > 0");
    assertThat(rows(metadata.getIndexInfo(null, null, "SALE_LOG", true, true), "INDEX_NAME"))
        .containsExactly("Z_INDEX");
    assertThat(rows(metadata.getIndexInfo(null, null, "ZONE_LIST", false, true)))
        .isEmpty();
  }

  @Test
  void identitiesShowAndHiddenKeysDoNot() throws SQLException {
    run("CREATE TABLE heap (n INTEGER GENERATED ALWAYS AS IDENTITY, at DATE DEFAULT NOW())");
    assertThat(rows(
            metadata.getColumns(null, null, "HEAP", null),
            "ORDINAL_POSITION",
            "COLUMN_NAME",
            "IS_AUTOINCREMENT",
            "COLUMN_DEF"))
        .containsExactly("1 | N | YES | NULL", "2 | AT | NO | NOW()");
    assertThat(rows(metadata.getPrimaryKeys(null, null, "HEAP"))).isEmpty();
    assertThat(rows(metadata.getBestRowIdentifier(null, null, "HEAP", 0, true))).isEmpty();
  }

  @Test
  void functionsHaveAResultAndParameters() throws SQLException {
    requireJavaFunctions();
    run("CREATE FUNCTION scaled(x DOUBLE, n INTEGER) RETURNS DOUBLE AS 'java.lang.Math.scalb'");
    assertThat(rows(metadata.getFunctions(null, null, "SC%"), "FUNCTION_NAME"))
        .containsExactly("SCALED");
    assertThat(rows(
            metadata.getFunctionColumns(null, null, "SCALED", null), "COLUMN_TYPE", "TYPE_NAME"))
        .containsExactly("4 | DOUBLE", "1 | DOUBLE", "1 | INTEGER");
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
  void everyClaimedConversionWorks() throws SQLException {
    List<JDBCType> dates = List.of(JDBCType.DATE, JDBCType.TIME, JDBCType.TIMESTAMP);
    assertThat(metadata.supportsConvert(Types.VARCHAR, Types.DATE)).isTrue();
    assertThat(metadata.supportsConvert(Types.BOOLEAN, Types.DATE)).isFalse();
    for (JDBCType from : JDBCType.values()) {
      List<String> conversions = Arrays.stream(JDBCType.values())
          .filter(to -> claims(from, to))
          .map(to -> "{fn CONVERT({fn CONVERT('%s', %s)}, %s)}"
              .formatted(dates.contains(from) || dates.contains(to) ? "2024-02-03" : "1", from, to))
          .toList();
      if (!conversions.isEmpty()) {
        assertThat(query("SELECT " + String.join(", ", conversions)).get(0)).doesNotContain("NULL");
      }
    }
  }

  private boolean claims(JDBCType from, JDBCType to) {
    try {
      return metadata.supportsConvert(from.getVendorTypeNumber(), to.getVendorTypeNumber());
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void listedFunctionsAndClaimedFeaturesWork() throws SQLException {
    Map<String, String> arguments = new HashMap<>(Map.of(
        "ATAN2|MOD|POWER|ROUND|TRUNCATE",
        "2, 1",
        "PI|RAND|NOW|CUR.*",
        "",
        "CHAR",
        "65",
        "CONCAT|LOCATE|IFNULL",
        "'a', 'b'",
        "LEFT|RIGHT|REPEAT",
        "'a', 1",
        "TIMESTAMPADD",
        "SQL_TSI_DAY, 1, NOW()",
        "TIMESTAMPDIFF",
        "SQL_TSI_DAY, NOW(), NOW()",
        "REPLACE",
        "'a', 'b', 'c'",
        "INSERT",
        "'abc', 1, 1, 'x'",
        "SUBSTRING",
        "'abc', 1, 2"));
    arguments.putAll(Map.of("SPACE", "1", "POSITION", "'a' IN 'b'", "EXTRACT", "DAY FROM NOW()"));
    Map<String, String> usual = Map.of(
        metadata.getNumericFunctions(),
        "1",
        metadata.getSystemFunctions(),
        "",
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
        assertThat(query("SELECT {fn " + name + "(" + given + ")} IS NULL"))
            .as(name)
            // Nobody has logged in.
            .containsExactly(String.valueOf(name.equals("USER")));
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

  @Test
  void aSystemTableGivesTheRowsOfTheTableThatEachRunNames() throws SQLException {
    run("CREATE INDEX by_note ON shop.sale_log (note)");
    String query = "SELECT COUNT(*) FROM system.catalog WHERE table_name = ? AND link_type IS NULL";
    try (PreparedStatement count = connection.prepareStatement(query)) {
      for (String name : List.of("SALE_LOG", "BY_NOTE", "ZONE_LIST", "%")) {
        List<String> narrowed = Sql.rows(Sql.bind(count, name).executeQuery());
        String unnarrowed = query.replace("table_name = ?", "table_name || '' = '" + name + "'");
        assertThat(narrowed).as(name).isEqualTo(Sql.rows(connection, unnarrowed));
        assertThat(narrowed.equals(List.of("0"))).as(name).isEqualTo(name.equals("%"));
      }
    }
    assertThat(Sql.rows(connection, """
            SELECT COUNT(*) FROM information_schema.tables t, information_schema.tables u
            WHERE t.table_name = 'ZONE_LIST' AND u.table_schema = 'SHOP'""")).containsExactly("2");
  }
}
