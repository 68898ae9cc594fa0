package io.bennu.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.table;

import io.bennu.conformance.Sql;
import io.bennu.conformance.TestDatabase;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Collectors;
import org.jooq.DSLContext;
import org.jooq.DataType;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.codegen.GenerationTool;
import org.jooq.exception.IntegrityConstraintViolationException;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;
import org.jooq.meta.jaxb.Configuration;
import org.jooq.meta.jaxb.Database;
import org.jooq.meta.jaxb.Generator;
import org.jooq.meta.jaxb.Logging;
import org.jooq.meta.jaxb.Target;
import org.junit.jupiter.api.io.TempDir;

/** A shop's sales, in jOOQ's query builder. */
class JooqTest {
  private static final Table<?> SALE = table(name("SHOP", "SALE"));
  private static final Field<Long> ID = column("ID", SQLDataType.BIGINT.identity(true));
  private static final Field<String> REGION = column("REGION", SQLDataType.VARCHAR(10));
  private static final Field<BigDecimal> AMOUNT = column("AMOUNT", SQLDataType.DECIMAL(8, 2));
  private static final Field<LocalDateTime> SOLD = column("SOLD", SQLDataType.LOCALDATETIME);
  private static final LocalDateTime NOON = LocalDateTime.parse("2024-03-01T12:00:00.25");

  private static <T> Field<T> column(String name, DataType<T> type) {
    return field(name("SHOP", "SALE", name), type);
  }

  @OnEveryUrl
  void buildsAndRunsStatements(TestDatabase database) throws Exception {
    try (Connection connection = database.connect()) {
      DSLContext ddl = DSL.using(connection, SQLDialect.POSTGRES);
      for (DSLContext sql : List.of(ddl, DSL.using(connection))) {
        ddl.createTable(SALE).columns(ID, REGION, AMOUNT, SOLD).primaryKey(ID).execute();
        sql.createIndex("BY_REGION").on(SALE, REGION).execute();
        sell(sql);
        report(sql);
        correct(sql);
        sql.dropTable(SALE).execute();
      }
    }
  }

  private static void sell(DSLContext sql) {
    assertThat(sql.insertInto(SALE, REGION, AMOUNT, SOLD)
            .values("east", BigDecimal.TEN, NOON)
            .values("east", new BigDecimal("2.50"), null)
            .returningResult(ID)
            .fetch(ID))
        .containsExactly(1L, 2L);
    assertThat(sql.batch(sql.insertInto(SALE, REGION, AMOUNT).values((String) null, null))
            .bind("west", 7)
            .bind("north", 1)
            .execute())
        .containsExactly(1, 1);

    assertThatThrownBy(() -> sql.transaction(inner -> {
          inner.dsl().deleteFrom(SALE).where(ID.eq(2L)).execute();
          inner.dsl().insertInto(SALE).set(ID, 1L).execute();
        }))
        .isInstanceOf(IntegrityConstraintViolationException.class);
    sql.transaction(inner -> inner
        .dsl()
        .update(SALE)
        .set(AMOUNT, AMOUNT.times(2))
        .where(REGION.startsWith("we"))
        .execute());
  }

  private static void report(DSLContext sql) {
    assertThat(sql.select(REGION, DSL.sum(AMOUNT).cast(Integer.class))
            .from(SALE)
            .groupBy(REGION)
            .having(DSL.sum(AMOUNT).gt(BigDecimal.ONE))
            .orderBy(REGION.desc())
            .fetch(row -> row.value1() + " " + row.value2()))
        .containsExactly("west 14", "east 13");
    assertThat(sql.select(ID).from(SALE).orderBy(ID).limit(2).offset(1).fetch(ID))
        .containsExactly(2L, 3L);
    assertThat(sql.select(ID).from(SALE).orderBy(REGION, ID).seek("east", 2L).fetch(ID))
        .containsExactly(4L, 3L);
    assertThat(sql.select(DSL.rank().over().partitionBy(REGION).orderBy(AMOUNT))
            .from(SALE)
            .orderBy(ID)
            .fetch(0))
        .isEqualTo(List.of(2, 1, 1, 1));
    assertThat(sql.select(SOLD).from(SALE).where(SOLD.le(NOON)).fetchSingle(SOLD))
        .isEqualTo(NOON);
    assertThat(sql.fetchExists(SALE, REGION.containsIgnoreCase("ORT"))).isTrue();
    assertThat(sql.fetchCount(SALE, REGION.in("east", "west"))).isEqualTo(3);
  }

  private static void correct(DSLContext sql) {
    sql.insertInto(SALE, ID, REGION, AMOUNT)
        .values(3L, "south", BigDecimal.ONE)
        .onConflict(ID)
        .doUpdate()
        .set(REGION, DSL.excluded(REGION))
        .set(AMOUNT, AMOUNT.plus(DSL.excluded(AMOUNT)))
        .execute();
    assertThat(sql.select(REGION, AMOUNT)
            .from(SALE)
            .where(ID.eq(3L))
            .fetch(row -> row.value1() + " " + row.value2()))
        .containsExactly("south 15.00");
  }

  @OnEveryUrl
  void generatesClassesFromTheMetadata(TestDatabase database, @TempDir Path folder)
      throws Exception {
    try (Connection connection = database.connect()) {
      Sql.run(connection, """
          CREATE TABLE shop.sale (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
            region VARCHAR(10) NOT NULL, amount DECIMAL(8,2), sold TIMESTAMP, card UUID)""");
      GenerationTool tool = new GenerationTool();
      tool.setConnection(connection);
      tool.run(new Configuration()
          .withLogging(Logging.ERROR)
          .withGenerator(new Generator()
              .withDatabase(new Database()
                  .withName("org.jooq.meta.jdbc.JDBCDatabase")
                  .withInputSchema("SHOP"))
              .withTarget(new Target().withPackageName("shop").withDirectory(folder.toString()))));
    }
    assertThat(Files.readAllLines(folder.resolve("shop/tables/Sale.java")).stream()
            .filter(line -> line.contains("createField") || line.contains("getPrimaryKey"))
            .collect(Collectors.joining("\n")))
        .contains(
            "Long> ID",
            "SQLDataType.VARCHAR(10).nullable(false)",
            "BigDecimal> AMOUNT",
            "LocalDateTime> SOLD",
            "UUID> CARD",
            "getPrimaryKey()");
  }
}
