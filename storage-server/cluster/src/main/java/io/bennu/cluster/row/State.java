package io.bennu.cluster.row;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.engine.block.FetchedRows;
import io.bennu.engine.catalog.Table;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a read of the rows' state needs, which is often few of their versions.
 *
 * @param columnIds ascending
 * @param before as in a {@link Visibility}
 * @param lapses whether a row loses its cells if a later version comes too late
 */
public record State(List<Integer> columnIds, long before, Order order, boolean lapses) {
  /** Which of two versions wins. */
  public enum Order {
    /** The later commit. */
    BY_COMMIT,
    /** The later timestamp. None is later than the time of a later commit. */
    BY_DATE,
    /** The later timestamp, which may be any. */
    BY_ANY_DATE
  }

  private static final List<Order> ORDERS = List.of(Order.values());

  /** A column may be the write time of another. */
  public static State of(Table table, List<Column> columns, long before) {
    Set<Integer> ids = new TreeSet<>();
    for (Column column : columns) {
      int id = PseudoColumns.isWriteTime(column) ? PseudoColumns.writtenId(column) : column.id();
      if (id >= 0 && !column.isKey()) {
        ids.add(id);
      }
    }
    Order order = table.definition().current().options().raw()
        ? Order.BY_ANY_DATE
        : FetchedRows.ordersByDate(table) ? Order.BY_DATE : Order.BY_COMMIT;
    return new State(
        List.copyOf(ids), before, order, table.definition().lifetimes().rowsLapse());
  }

  public void write(ByteWriter out) {
    out.putCount(columnIds.size());
    columnIds.forEach(out::putCount);
    out.putLong(before);
    out.putCount(ORDERS.indexOf(order));
    out.putBoolean(lapses);
  }

  public static State read(ByteReader in) {
    return new State(
        in.getList(ByteReader::getCount),
        in.getLong(),
        ORDERS.get(in.getCountUpTo(ORDERS.size() - 1)),
        in.getBoolean());
  }
}
