package io.bennu.bench.dialect;

import io.bennu.bench.client.FirstQuery;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.file.PathUtils;

/** Bennu, with its defaults. */
final class BennuDialect extends WideColumnDialect {
  private static final Set<Feature> OWN_DRIVER_ONLY =
      Set.of(Feature.CELLS, Feature.LOADER, Feature.COMMAND_LINE);

  private final boolean forced;
  private final boolean direct;
  private final boolean onHBase;

  BennuDialect(String url, boolean forced, boolean direct) {
    super(url);
    this.direct = direct;
    this.onHBase = url.startsWith("jdbc:bennu:hbase:");
    this.forced = forced;
  }

  @Override
  Map<String, String> settings() {
    return Map.of("password", System.getenv().getOrDefault(FirstQuery.PASSWORD, ""));
  }

  /** HBase's client and server take as long to warm up for Bennu as for Phoenix. */
  @Override
  public int firstWarmUpBoxes() {
    return onHBase ? PhoenixDialect.FIRST_WARM_UP_BOXES : super.firstWarmUpBoxes();
  }

  @Override
  String options() {
    return forced ? "" : "DURABILITY='SYNC_WAL'";
  }

  @Override
  List<String> maintenance(Table table) {
    return List.of("COMPACT TABLE " + table.name(), "UPDATE STATISTICS " + table.name());
  }

  /** A dropped table's rows are kept for its HISTORY. */
  @Override
  List<String> erasure(Table table) {
    return List.of(
        "ALTER TABLE " + table.name() + " SET HISTORY='0 seconds'",
        "DELETE FROM " + table.name(),
        "COMPACT TABLE " + table.name());
  }

  @Override
  public boolean has(Feature feature) {
    return direct || !OWN_DRIVER_ONLY.contains(feature);
  }

  /** The folder without its log, as no other table exists then. */
  @Override
  public long bytes(Connection connection, Table table, Path folder) throws SQLException {
    try {
      return PathUtils.sizeOfDirectory(folder)
          - PathUtils.sizeOfDirectory(folder.resolve("commits"));
    } catch (IOException e) {
      throw new SQLException(e);
    }
  }

  @Override
  public CellClient cells(Connection connection, String table) throws SQLException {
    return new BennuCells(connection, table, options());
  }
}
