package example;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.sql.DataSource;

/** Four threads move money between two accounts through a pool. It takes a JDBC URL. */
public final class Bank {
  private final DataSource pool;

  private Bank(DataSource pool) {
    this.pool = pool;
  }

  public static void main(String[] args) throws Exception {
    ExecutorService tellers = Executors.newFixedThreadPool(4);
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(args[0]);
      pool.setMaximumPoolSize(4);
      Bank bank = new Bank(pool);
      bank.openAccounts();

      Callable<Boolean> payment = () -> bank.transfer("shop", "supplier", 30);
      int paid = 0;
      for (Future<Boolean> result : tellers.invokeAll(Collections.nCopies(40, payment))) {
        paid += result.get() ? 1 : 0;
      }
      System.out.println(paid + " of 40 payments were covered.");
      bank.printBalances();
    } finally {
      tellers.shutdown();
    }
  }

  private void openAccounts() throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement sql = connection.createStatement()) {
      sql.execute("""
          CREATE TABLE IF NOT EXISTS account (
            name VARCHAR PRIMARY KEY, balance BIGINT CHECK (balance >= 0))""");
      sql.execute("UPSERT INTO account VALUES ('shop', 1000), ('supplier', 0)");
    }
  }

  /** Returns false, having changed nothing, if the payer has too little. */
  private boolean transfer(String from, String to, long amount) throws SQLException {
    while (true) {
      // The pool rolls back what is left uncommitted, and turns auto-commit on again.
      try (Connection connection = pool.getConnection()) {
        connection.setAutoCommit(false);
        add(connection, to, amount);
        add(connection, from, -amount);
        connection.commit();
        return true;
      } catch (SQLIntegrityConstraintViolationException overdrawn) {
        return false;
      } catch (SQLTransactionRollbackException conflict) {
        // Transactions are optimistic: another one changed an account first, so try again.
      }
    }
  }

  private static void add(Connection connection, String name, long amount) throws SQLException {
    try (PreparedStatement update =
        connection.prepareStatement("UPDATE account SET balance = balance + ? WHERE name = ?")) {
      update.setLong(1, amount);
      update.setString(2, name);
      update.executeUpdate();
    }
  }

  private void printBalances() throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement sql = connection.createStatement();
        ResultSet rows = sql.executeQuery("SELECT name, balance FROM account ORDER BY name")) {
      while (rows.next()) {
        System.out.println(rows.getString("name") + ": " + rows.getLong("balance"));
      }
    }
  }
}
