package io.bennu.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import io.bennu.conformance.TestDatabase;
import java.sql.Connection;
import schemacrawler.schema.Catalog;
import schemacrawler.schema.Column;
import schemacrawler.schema.Table;
import schemacrawler.schema.View;
import schemacrawler.schemacrawler.LoadOptionsBuilder;
import schemacrawler.schemacrawler.SchemaCrawlerOptionsBuilder;
import schemacrawler.schemacrawler.SchemaInfoLevelBuilder;
import schemacrawler.schemacrawler.SchemaReference;
import schemacrawler.tools.utility.SchemaCrawlerUtility;
import us.fatehi.utility.datasource.DatabaseConnectionSource;
import us.fatehi.utility.datasource.DatabaseConnectionSources;
import us.fatehi.utility.datasource.MultiUseUserCredentials;

class SchemaCrawlerTest {
  @OnEveryUrl
  void crawlsEverythingThatItKnowsOf(TestDatabase database) throws Exception {
    try (Connection connection = database.connect()) {
      Sql.run(
          connection,
          """
          CREATE TABLE my_shop.sale (region VARCHAR(10) NOT NULL,
            id BIGINT GENERATED ALWAYS AS IDENTITY, money.amount DECIMAL(8,2) DEFAULT 0,
            receipt UUID CONSTRAINT one_receipt UNIQUE, PRIMARY KEY (region, id DESC))""",
          "CREATE INDEX by_amount ON my_shop.sale (amount DESC, region)",
          "CREATE VIEW my_shop.total AS SELECT SUM(amount) AS amount FROM my_shop.sale",
          "CREATE TABLE loose (id INTEGER PRIMARY KEY)");
    }
    Catalog catalog;
    try (DatabaseConnectionSource source = DatabaseConnectionSources.newDatabaseConnectionSource(
        database.url(), new MultiUseUserCredentials("", ""))) {
      catalog = SchemaCrawlerUtility.getCatalog(
          source,
          SchemaCrawlerOptionsBuilder.newSchemaCrawlerOptions()
              .withLoadOptions(LoadOptionsBuilder.builder()
                  .withSchemaInfoLevel(SchemaInfoLevelBuilder.maximum())
                  .toOptions()));
    }

    assertThat(catalog.getDatabaseInfo().getDatabaseProductName()).isEqualTo("Bennu");
    assertThat(catalog.getTables()).extracting(Table::getName).contains("SALE", "TOTAL", "LOOSE");
    SchemaReference shop = new SchemaReference(null, "MY_SHOP");
    assertThat((Object) catalog.lookupTable(shop, "TOTAL").orElseThrow()).isInstanceOf(View.class);
    Table sale = catalog.lookupTable(shop, "SALE").orElseThrow();
    assertThat(sale.getColumns())
        .extracting(SchemaCrawlerTest::describe)
        .containsExactly(
            "REGION VARCHAR(10) key",
            "ID BIGINT key generated",
            "AMOUNT DECIMAL(8, 2) nullable",
            "RECEIPT UUID nullable");
    assertThat(sale.getColumns().get(2).getAttributes()).containsEntry("COLUMN_FAMILY", "MONEY");
    assertThat(sale.getIndexes())
        .extracting(index -> index.getName() + " " + index.isUnique() + " "
            + index.getColumns().stream()
                .map(part -> part.getName() + " " + part.getSortSequence())
                .toList())
        .contains(
            "BY_AMOUNT false [AMOUNT descending, REGION ascending]",
            "ONE_RECEIPT true [RECEIPT ascending]");
  }

  private static String describe(Column column) {
    return column.getName() + " " + column.getColumnDataType().getName() + column.getWidth()
        + (column.isPartOfPrimaryKey() ? " key" : "")
        + (column.isAutoIncremented() ? " generated" : "")
        + (column.isNullable() ? " nullable" : "");
  }
}
