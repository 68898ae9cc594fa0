package io.bennu.cluster.base;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import java.util.List;

/**
 * The tables of one database in a cluster, as any process reaches them. Names of tables and
 * families hold only ASCII letters, digits, '_', '-' and '.', and start with neither of the last
 * two. Any thread may call it, and every failure is a {@link BennuException}.
 */
public interface Regions extends AutoCloseable {
  /** Names the cluster and the database in messages. */
  String address();

  /**
   * Has the region that holds the row answer a request. It follows splits, moves and restarts, so
   * the request may run more than once, and even after this has returned.
   *
   * @param row empty for the table's first region
   * @throws BennuException {@link SqlError#CONNECTION_LOST} if no region answers in time,
   *     {@link SqlError#STALE_SCHEMA} if the table is gone, {@link SqlError#CANNOT_CONNECT} if the
   *     region does not run Bennu
   */
  byte[] call(String table, byte[] row, byte[] request);

  /** Likewise for the region that holds the rows just below a bound, which may be the greatest. */
  byte[] callBelow(String table, Key bound, byte[] request);

  /**
   * Where the table's regions start, ascending from {@link Key#MIN}. It is cheap and may be out of
   * date, so it only serves to share work out.
   */
  List<Key> starts(String table);

  /**
   * Makes a table that keeps every cell until it is deleted. If it exists, this adds the families
   * that it lacks.
   */
  void create(String table, List<String> families, List<Key> splits);

  /** Does nothing if there is no such table. */
  void drop(String table);

  List<String> tables();

  /** Returns once every region has passed all of a family's cells through a {@link Rewrite}. */
  void compact(String table, String family);

  ForeignTables foreign();

  @Override
  void close();
}
