package io.bennu.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SparkTest {
  private static final String URL = "jdbc:bennu:mem:spark";
  private static final Properties NONE = new Properties();
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark = SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.log.level", "OFF")
        .config("spark.sql.shuffle.partitions", 2)
        .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  private static void run(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(URL);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static Dataset<Row> accounts(int count, int cash) {
    return spark.range(0, count, 1, 4).selectExpr("id", cash + " AS cash");
  }

  private static String countAndCash(Dataset<Row> accounts) {
    return accounts.selectExpr("count(*)", "sum(cash)").first().mkString(" ");
  }

  @Test
  void partitionsReadOneMoment() throws Exception {
    run("CREATE TABLE account (\"id\" BIGINT PRIMARY KEY, \"cash\" INTEGER)");
    accounts(10_000, 100).write().mode(SaveMode.Append).jdbc(URL, "account", NONE);
    Thread.sleep(3);
    Dataset<Row> then = spark
        .read()
        .option("CurrentSCN", System.currentTimeMillis())
        .jdbc(URL, "account", "id", 0, 10_000, 8, NONE);
    Thread.sleep(3);
    run("UPDATE account SET \"cash\" = 0 WHERE \"id\" >= 5000");
    run("DELETE FROM account WHERE \"id\" < 10");

    assertThat(then.rdd().getNumPartitions()).isEqualTo(8);
    assertThat(countAndCash(then)).isEqualTo("10000 1000000");
    assertThat(countAndCash(then.where("id IN (3, 7000) AND cash > 0"))).isEqualTo("2 200");
    assertThat(countAndCash(spark.read().jdbc(URL, "account", NONE))).isEqualTo("9990 499000");
  }

  @Test
  void aWriteThatRunsAgainSucceedsAsAnUpsert() throws Exception {
    run("CREATE TABLE copy (id BIGINT PRIMARY KEY, cash INTEGER)");
    accounts(500, 1).write().mode(SaveMode.Append).jdbc(URL, "copy", NONE);
    assertThatThrownBy(() -> accounts(500, 1).write().mode(SaveMode.Append).jdbc(URL, "copy", NONE))
        .hasStackTraceContaining("already has a row");

    accounts(1000, 2)
        .write()
        .mode(SaveMode.Append)
        .option("Insert", "upsert")
        .jdbc(URL, "copy", NONE);
    assertThat(countAndCash(spark.read().jdbc(URL, "copy", NONE))).isEqualTo("1000 2000");

    accounts(5, 3)
        .write()
        .mode(SaveMode.Overwrite)
        .option("truncate", true)
        .jdbc(URL, "copy", NONE);
    assertThat(countAndCash(spark.read().jdbc(URL, "copy", NONE))).isEqualTo("5 15");
  }

  @Test
  void makesATableThatKeepsSparksTypes() {
    Dataset<Row> written = spark.sql("""
        SELECT true AS b, 1Y AS y, 2S AS s, 3L AS l, 0.1F AS f, 0.1D AS d, 12.50BD AS n,
          'it''s 100%' AS t, X'00ff' AS x, DATE '2024-02-29' AS day,
          TIMESTAMP '2024-02-29 08:30:15.123456' AS at, CAST(NULL AS STRING) AS nothing""");
    written.write().jdbc(URL, "kinds", NONE);
    written.write().mode(SaveMode.Overwrite).jdbc(URL, "kinds", NONE);
    Dataset<Row> read = spark.read().jdbc(URL, "kinds", NONE);
    assertThat(read.toJSON().collectAsList()).isEqualTo(written.toJSON().collectAsList());
    assertThat(read.where("""
            b = true AND t LIKE '%100\\\\%' AND day = DATE '2024-02-29' AND nothing IS NULL
            AND at > TIMESTAMP '2024-02-29 08:30:15.123455'""").count()).isEqualTo(1);
  }
}
