package io.bennu.bench.dialect;

import java.sql.SQLException;
import java.util.List;

/** A new raw table, through a database's own API for cells. Closing drops it. */
public interface CellClient extends AutoCloseable {
  List<String> FAMILIES = List.of("a", "b");

  /** A cell to write. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Put(String family, byte[] qualifier, byte[] value) {}

  /** A row to write. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Row(byte[] key, List<Put> cells) {}

  /** Is given each cell that is read, with its bytes copied out. */
  interface Reader {
    void cell(byte[] row, byte[] qualifier, byte[] value);
  }

  void put(List<Row> rows) throws SQLException;

  void get(byte[] row, Reader reader) throws SQLException;

  void scan(Reader reader) throws SQLException;

  /** Writes what is in memory out. */
  void maintain() throws SQLException;

  @Override
  void close() throws SQLException;
}
