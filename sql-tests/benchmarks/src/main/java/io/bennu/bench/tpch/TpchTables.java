package io.bennu.bench.tpch;

import io.bennu.bench.dialect.Column;
import io.bennu.bench.dialect.Dialect;
import io.bennu.bench.dialect.Table;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.stream.StreamSupport;

/** Creates and fills the eight tables, with their primary keys and no other index. */
public final class TpchTables {
  /** Comments are cut from this much text. The standard's 300 MB would take seconds to make. */
  private static final int TEXT_BYTES = 8 << 20;

  private static final Set<String> KEYS = Set.of(
      "r_regionkey",
      "n_nationkey",
      "s_suppkey",
      "c_custkey",
      "p_partkey",
      "ps_partkey",
      "ps_suppkey",
      "o_orderkey",
      "l_orderkey",
      "l_linenumber");

  private final Dialect dialect;
  private final Connection connection;

  private TpchTables(Dialect dialect, Connection connection) {
    this.dialect = dialect;
    this.connection = connection;
  }

  /** Also has the database analyse the tables. Scale 1 has six million line items. */
  public static void load(Dialect dialect, Connection connection, double scale)
      throws SQLException {
    Distributions words = Distributions.getDefaultDistributions();
    TextPool text = new TextPool(TEXT_BYTES, words);
    TpchTables tables = new TpchTables(dialect, connection);
    tables.fill(TpchTable.REGION, new RegionGenerator(words, text));
    tables.fill(TpchTable.NATION, new NationGenerator(words, text));
    tables.fill(TpchTable.SUPPLIER, new SupplierGenerator(scale, 1, 1, words, text));
    tables.fill(TpchTable.CUSTOMER, new CustomerGenerator(scale, 1, 1, words, text));
    tables.fill(TpchTable.PART, new PartGenerator(scale, 1, 1, words, text));
    tables.fill(TpchTable.PART_SUPPLIER, new PartSupplierGenerator(scale, 1, 1, text));
    tables.fill(TpchTable.ORDERS, new OrderGenerator(scale, 1, 1, words, text));
    tables.fill(TpchTable.LINE_ITEM, new LineItemGenerator(scale, 1, 1, words, text));
  }

  private <E extends TpchEntity> void fill(TpchTable<E> source, Iterable<E> rows)
      throws SQLException {
    List<TpchColumn<E>> columns = source.getColumns();
    Table table = new Table(
        source.getTableName(), columns.stream().map(TpchTables::column).toList());
    try (Statement statement = connection.createStatement()) {
      statement.execute(dialect.create(table));
    }
    dialect.bulkLoad(
        connection,
        table,
        StreamSupport.stream(rows.spliterator(), false)
            .map(row -> columns.stream().map(column -> value(column, row)).toList())
            .iterator());
    dialect.maintain(connection, table);
  }

  private static Column column(TpchColumn<?> column) {
    String type = switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INTEGER";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(15,2)";
      case VARCHAR -> "VARCHAR(" + column.getType().getPrecision().orElseThrow() + ")";
    };
    String name = column.getColumnName();
    return KEYS.contains(name) ? Column.key(name, type) : new Column("d", name, type);
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E row) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> Long.valueOf(column.getIdentifier(row));
      case INTEGER -> Integer.valueOf(column.getInteger(row));
      case DATE -> Date.valueOf(LocalDate.ofEpochDay(column.getDate(row)));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2);
      case VARCHAR -> column.getString(row);
    };
  }
}
