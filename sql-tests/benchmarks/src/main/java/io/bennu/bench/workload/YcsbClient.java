package io.bennu.bench.workload;

import io.bennu.bench.client.WrongAnswer;
import io.bennu.bench.dialect.Dialect;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** One client of YCSB: its statements, and the checks of what it reads. */
final class YcsbClient {
  private static final int MAX_SCAN = 100;

  private final Dialect dialect;
  private final Connection connection;
  private final YcsbRecords records;
  private final int number;
  private final PreparedStatement read;
  private final PreparedStatement scan;
  private final PreparedStatement insert;
  private final List<PreparedStatement> updates = new ArrayList<>();
  private long inserted;

  YcsbClient(Dialect dialect, Connection connection, YcsbRecords records, int number)
      throws SQLException {
    this.dialect = dialect;
    this.connection = connection;
    this.records = records;
    this.number = number;
    String select = "SELECT * FROM " + YcsbRecords.TABLE.name() + " WHERE ycsb_key ";
    read = connection.prepareStatement(select + "= ?");
    scan = connection.prepareStatement(select + ">= ? ORDER BY ycsb_key LIMIT ?");
    insert = connection.prepareStatement(dialect.insert(YcsbRecords.TABLE));
    for (int field = 0; field < YcsbRecords.FIELDS; field++) {
      updates.add(
          connection.prepareStatement(dialect.set(YcsbRecords.TABLE, YcsbRecords.field(field))));
    }
  }

  int number() {
    return number;
  }

  long inserted() {
    return inserted;
  }

  /** Rank 0 is its own last insert. After its inserts come the loaded records. */
  String recent(int rank) {
    return rank < inserted ? ownKey(inserted - 1 - rank) : records.key(Ycsb.scatter(rank, records));
  }

  /** Returns the value of the field. */
  String read(String key, int field) throws SQLException {
    read.setString(1, key);
    try (ResultSet row = read.executeQuery()) {
      WrongAnswer.unless(row.next() && key.equals(row.getString(1)), "a record is missing");
      records.check(key, row, field);
      return row.getString(field + 2);
    }
  }

  /** Returns the new value. */
  String update(String key, int field, long version) throws SQLException {
    String value = records.value(key, field, version);
    PreparedStatement update = updates.get(field);
    update.setString(1, value);
    update.setString(2, key);
    dialect.commit(
        connection, () -> WrongAnswer.unless(update.executeUpdate() == 1, "an update missed"));
    return value;
  }

  void insert() throws SQLException {
    Dialect.bind(insert, records.row(ownKey(inserted)));
    dialect.commit(connection, insert::executeUpdate);
    inserted++;
  }

  /** The loaded records must come one after another, with any inserted ones between them. */
  void scan(int first, int draw) throws SQLException {
    int length = 1 + draw % MAX_SCAN;
    scan.setString(1, records.key(first));
    scan.setInt(2, length);
    int next = first;
    int rows = 0;
    try (ResultSet row = scan.executeQuery()) {
      for (String last = ""; row.next(); rows++) {
        String key = row.getString(1);
        WrongAnswer.unless(
            key.compareTo(last) > 0 && (!YcsbRecords.isLoaded(key) || records.isKeyOf(next++, key)),
            "a scan skipped a record, or lost its order");
        records.check(key, row, rows % YcsbRecords.FIELDS);
        last = key;
      }
    }
    WrongAnswer.unless(
        rows == length || (rows < length && next == records.count()),
        "a scan has the wrong length");
  }

  private String ownKey(long serial) {
    return records.newKey(serial * Ycsb.MOST_CLIENTS + number);
  }
}
