package io.bennu.cli;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.Values;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends rows in batches, and says where a bad one is. After a failure, roll back. */
final class RowLoader {
  private static final int BATCH_ROWS = 4_096;

  private final PreparedStatement upsert;
  private final List<TableColumn> columns;
  private final String file;
  private final List<CsvRow> batch = new ArrayList<>();

  /** The statement has a parameter for each of the columns, which are in the order of the file. */
  RowLoader(PreparedStatement upsert, List<TableColumn> columns, String file) {
    this.upsert = upsert;
    this.columns = columns;
    this.file = file;
  }

  void add(CsvRow row) throws SQLException {
    bind(row);
    upsert.addBatch();
    batch.add(row);
    if (batch.size() == BATCH_ROWS) {
      flush();
    }
  }

  void flush() throws SQLException {
    try {
      upsert.executeBatch();
    } catch (SQLException e) {
      findBadRow();
      throw e;
    }
    batch.clear();
  }

  /** A batch fails as a whole, so its rows are tried one at a time. */
  private void findBadRow() throws SQLException {
    for (CsvRow row : batch) {
      bind(row);
      try {
        upsert.executeUpdate();
      } catch (SQLException e) {
        throw Failures.at(row.place(file), e);
      }
    }
  }

  private void bind(CsvRow row) throws SQLException {
    int found = Math.max(row.filled(), Math.min(row.fields().size(), columns.size()));
    if (found != columns.size()) {
      String problem = "The row has %s, not %d (%s)."
          .formatted(Text.count(found, "field"), columns.size(), TableColumn.names(columns));
      String advice = found > columns.size()
          ? " Put quotes around a value that holds the separator."
          : " Keep the separators of empty values, and remove any title or note.";
      throw Failures.at(row.place(file), SqlError.BAD_ARGUMENT.with(problem + advice));
    }
    for (int i = 0; i < columns.size(); i++) {
      TableColumn column = columns.get(i);
      try {
        bind(i + 1, column, row.fields().get(i));
      } catch (SQLException | BennuException e) {
        throw Failures.at(row.place(file) + ", field " + (i + 1), e);
      }
    }
  }

  private void bind(int parameter, TableColumn column, @Nullable String text) throws SQLException {
    if (text == null || (!column.isText() && !column.isBinary() && text.isBlank())) {
      upsert.setNull(parameter, column.type().getVendorTypeNumber());
    } else if (column.isBinary()) {
      upsert.setBytes(parameter, fromHex(column, text));
    } else {
      Text.requireDecoded(text, "Name it, as in --encoding windows-1252, or save it as UTF-8.");
      upsert.setString(parameter, text);
    }
  }

  private static byte[] fromHex(TableColumn column, String text) {
    try {
      return HexFormat.of().parseHex(text.strip());
    } catch (IllegalArgumentException e) {
      throw SqlError.BAD_CAST.with(
          "Column %s: %s is not hexadecimal.".formatted(column.name(), Values.toSql(text)), e);
    }
  }
}
