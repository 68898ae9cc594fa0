package io.bennu.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.bennu.conformance.TestDatabase;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.support.GeneratedKeyHolder;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.jdbc.support.KeyHolder;
import org.springframework.jdbc.support.rowset.SqlRowSet;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** A bank, on Spring's JDBC support and a pool. */
class SpringTest {
  public record Account(
      long id, String owner, BigDecimal cash, LocalDate opened, LocalDateTime seen, UUID card) {}

  private static final String PAY = "UPDATE account SET cash = cash + ? WHERE owner = ?";

  private static JdbcTemplate bank(HikariDataSource pool) {
    JdbcTemplate jdbc = new JdbcTemplate(pool);
    jdbc.execute("""
        CREATE TABLE account (
          id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, owner VARCHAR(20) UNIQUE,
          cash DECIMAL(9,2) CHECK (cash >= 0), opened DATE, seen TIMESTAMP, card UUID)""");
    assertThat(jdbc.batchUpdate(
            "INSERT INTO account (owner, cash, seen) VALUES (?, ?, ?)",
            List.of(new Object[] {"Ada", 100, null}, new Object[] {"Bo", 50, null})))
        .containsExactly(1, 1);
    return jdbc;
  }

  private static List<Integer> balances(JdbcTemplate jdbc) {
    return jdbc.queryForList("SELECT cash FROM account ORDER BY id", Integer.class);
  }

  @OnEveryUrl
  void writesAndMapsRows(TestDatabase database) {
    try (HikariDataSource pool = HikariTest.pool(database, 1)) {
      JdbcTemplate jdbc = bank(pool);
      JdbcClient client = JdbcClient.create(jdbc);
      Account cy = new Account(
          3,
          "Cy",
          new BigDecimal("7.25"),
          LocalDate.of(2024, 2, 29),
          LocalDateTime.parse("2024-03-01T08:30:15.123456789"),
          UUID.randomUUID());
      KeyHolder key = new GeneratedKeyHolder();
      client
          .sql("INSERT INTO account VALUES (DEFAULT, :owner, :cash, :opened, :seen, :card)")
          .paramSource(cy)
          .update(key);
      assertThat(key.getKey()).isEqualTo(3L);
      assertThat(new SimpleJdbcInsert(jdbc)
              .withTableName("account")
              .usingGeneratedKeyColumns("id")
              .executeAndReturnKey(Map.of("owner", "Di", "cash", 1)))
          .isEqualTo(4L);

      assertThat(client
              .sql("SELECT * FROM account WHERE id IN (:ids) AND (:name IS NULL OR owner = :name)")
              .param("ids", List.of(3, 9))
              .param("name", null)
              .query(Account.class)
              .list())
          .containsExactly(cy);
      try (Stream<Account> page = jdbc.queryForStream(
          "SELECT * FROM account ORDER BY owner DESC LIMIT ? OFFSET ?",
          new DataClassRowMapper<>(Account.class),
          2,
          1)) {
        assertThat(page.map(Account::owner)).containsExactly("Cy", "Bo");
      }
      SqlRowSet detached =
          jdbc.queryForRowSet("SELECT owner, cash AS balance FROM account ORDER BY id");
      assertThat(detached.last()).isTrue();
      assertThat(detached.getBigDecimal("BALANCE")).isEqualTo("1.00");

      assertThatThrownBy(() -> jdbc.update("INSERT INTO account (owner) VALUES (?)", "Ada"))
          .isInstanceOf(DuplicateKeyException.class);
      assertThatThrownBy(() -> jdbc.batchUpdate(
              "INSERT INTO account (owner) VALUES (?)",
              List.of(new Object[] {"Ed"}, new Object[] {"Ada"})))
          .isInstanceOf(DuplicateKeyException.class);
      assertThatThrownBy(() -> jdbc.update("UPDATE account SET owner = ?", "x".repeat(21)))
          .isExactlyInstanceOf(DataIntegrityViolationException.class);
      assertThatThrownBy(() -> jdbc.queryForList("SELECT * FROM missing"))
          .isInstanceOf(BadSqlGrammarException.class);
    }
  }

  @OnEveryUrl
  void commitsRollsBackAndNests(TestDatabase database) {
    try (HikariDataSource pool = HikariTest.pool(database, 2)) {
      JdbcTemplate jdbc = bank(pool);
      JdbcTransactionManager manager = new JdbcTransactionManager(pool);
      TransactionTemplate transaction = new TransactionTemplate(manager);
      TransactionTemplate nested = new TransactionTemplate(manager);
      nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
      TransactionTemplate separate = new TransactionTemplate(manager);
      separate.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);

      assertThatThrownBy(() -> transaction.executeWithoutResult(status -> {
            jdbc.update(PAY, 60, "Ada");
            jdbc.update(PAY, -60, "Bo");
          }))
          .isInstanceOf(DataIntegrityViolationException.class);
      assertThat(balances(jdbc)).containsExactly(100, 50);

      transaction.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
      assertThatThrownBy(() -> transaction.executeWithoutResult(status -> {
            jdbc.update(PAY, 1000, "Ada");
            separate.executeWithoutResult(other -> jdbc.update(PAY, 1, "Ada"));
          }))
          .isInstanceOf(ConcurrencyFailureException.class);
      assertThat(balances(jdbc)).containsExactly(101, 50);

      transaction.executeWithoutResult(status -> {
        jdbc.update(PAY, -30, "Ada");
        nested.executeWithoutResult(inner -> {
          jdbc.update(PAY, 999, "Bo");
          inner.setRollbackOnly();
        });
        jdbc.update(PAY, 30, "Bo");
      });
      assertThat(balances(jdbc)).containsExactly(71, 80);

      transaction.setReadOnly(true);
      assertThatThrownBy(
              () -> transaction.executeWithoutResult(status -> jdbc.update(PAY, 1, "Bo")))
          .hasMessageContaining("25006");
      assertThat(jdbc.update(PAY, 1, "Bo")).isEqualTo(1);
    }
  }
}
