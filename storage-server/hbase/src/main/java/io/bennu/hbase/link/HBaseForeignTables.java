package io.bennu.hbase.link;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.ForeignTables;
import io.bennu.cluster.foreign.ForeignViews;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.security.User;
import org.jspecify.annotations.Nullable;

/** Reads with HBase's plain client, and so with the rights of the connection's user. */
final class HBaseForeignTables implements ForeignTables {
  private final Connection connection;
  private final Retries retries;
  private final boolean wouldLendRights;
  private final KnownTables known = new KnownTables(TableName::valueOf);

  /** @param inServer whether the connection is a region server's, whom HBase denies nothing */
  HBaseForeignTables(Connection connection, Retries retries, boolean inServer) {
    this.connection = connection;
    this.retries = retries;
    this.wouldLendRights = inServer
        && connection
            .getConfiguration()
            .getBoolean(User.HBASE_SECURITY_AUTHORIZATION_CONF_KEY, false);
  }

  @Override
  public Optional<List<String>> families(String table) {
    try {
      TableName unused = TableName.valueOf(table);
    } catch (IllegalArgumentException noTablesName) {
      return Optional.empty();
    }
    Optional<TableDescriptor> found = attempt(table, name -> {
      try (Admin admin = connection.getAdmin()) {
        return Optional.of(admin.getDescriptor(name));
      } catch (TableNotFoundException e) {
        return Optional.empty();
      }
    });
    if (found.filter(Tables::isBennus).isPresent()) {
      throw SqlError.NOT_PERMITTED.with(
          "The HBase table " + table + " belongs to a Bennu database. Connect to that to read it.");
    }
    return found.map(described -> Arrays.stream(described.getColumnFamilies())
        .map(ColumnFamilyDescriptor::getNameAsString)
        .toList());
  }

  @Override
  public List<Key> starts(String table) {
    return known.starts(
        table,
        () -> attempt(table, name -> {
          try (RegionLocator locator = connection.getRegionLocator(name)) {
            return locator.getStartKeys();
          }
        }));
  }

  @Override
  public Reader scan(String table, KeyRange rows, boolean reverse, Wanted wanted, int rowLimit) {
    return new ForeignScan(this, table, rows, reverse, wanted, rowLimit);
  }

  @Override
  public Reader get(String table, List<Key> rows, Wanted wanted) {
    Iterator<Result> results = attempt(table, name -> {
      List<Get> gets = new ArrayList<>();
      for (Key row : rows) {
        gets.add(ForeignRequests.get(row, wanted));
      }
      try (Table open = open(name)) {
        return (gets.size() == 1 ? List.of(open.get(gets.get(0))) : List.of(open.get(gets)))
            .iterator();
      } catch (RetriesExhaustedWithDetailsException e) {
        // Unlike a batch, a single get finds out whether the table is disabled or gone.
        try (Table open = open(name)) {
          open.get((Get) e.getRow(0));
        }
        throw new IOException(e.getCause(0));
      }
    });
    return new ResultCells() {
      @Override
      @Nullable
      Result nextResult(Runnable checkCancelled) {
        return results.hasNext() ? results.next() : null;
      }

      @Override
      public void close() {}
    };
  }

  Table open(TableName name) throws IOException {
    return connection.getTable(name);
  }

  /** As {@link Retries.Attempt}. */
  interface Attempt<T> {
    @Nullable
    T run(TableName name) throws IOException;
  }

  /** Every call to HBase passes here. */
  <T> T attempt(String table, Attempt<T> attempt) {
    TableName name = known.name(table);
    if (wouldLendRights) {
      throw SqlError.NOT_PERMITTED.with(
          "This session runs in a region server, and may not read the HBase table %s with that server's rights. Connect through bennu server, or as an admin."
              .formatted(table));
    } else if (name.isSystemTable()) {
      throw SqlError.NOT_PERMITTED.with(table + " is HBase's own table, and cannot be mapped.");
    }
    return retries.run(name, millis -> {
      if (connection.isClosed()) {
        throw SqlError.CONNECTION_LOST.with("The connection to HBase is closed.");
      }
      try {
        return attempt.run(name);
      } catch (UncheckedIOException e) {
        throw explained(table, new IOException(e));
      } catch (IOException e) {
        throw explained(table, e);
      }
    });
  }

  /** Throws what others have done to the table, and returns any other failure. */
  private static IOException explained(String table, IOException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof TableNotFoundException) {
        throw ForeignViews.gone(table);
      } else if (cause instanceof NoSuchColumnFamilyException) {
        throw ForeignViews.familyGone(table);
      } else if (cause instanceof TableNotEnabledException) {
        throw SqlError.STORAGE_FAILURE.with(
            "The HBase table " + table + " is disabled. Enable it to read its view.", cause);
      }
    }
    return failure;
  }
}
