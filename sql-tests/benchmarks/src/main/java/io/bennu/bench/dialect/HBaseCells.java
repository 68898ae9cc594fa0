package io.bennu.bench.dialect;

import static io.bennu.bench.dialect.HBase.attempt;
import static io.bennu.bench.dialect.HBase.method;
import static io.bennu.bench.dialect.HBase.type;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A plain HBase table, which none of Phoenix's coprocessors touches, through {@code Table}. */
final class HBaseCells implements CellClient {
  private final Constructor<?> newPut = type("client.Put").getConstructor(byte[].class);
  private final Constructor<?> newGet = type("client.Get").getConstructor(byte[].class);
  private final Method addColumn =
      method("client.Put", "addColumn", byte[].class, byte[].class, byte[].class);
  private final Method putOne = method("client.Table", "put", type("client.Put"));
  private final Method putMany = method("client.Table", "put", List.class);
  private final Method get = method("client.Table", "get", type("client.Get"));
  private final Method rawCells = method("client.Result", "rawCells");
  private final Method row = method("CellUtil", "cloneRow", type("Cell"));
  private final Method qualifier = method("CellUtil", "cloneQualifier", type("Cell"));
  private final Method value = method("CellUtil", "cloneValue", type("Cell"));

  private final HBase hbase;
  private final String name;
  private final Object table;

  HBaseCells(HBase hbase, String name) throws ReflectiveOperationException, IOException {
    this.hbase = hbase;
    this.name = name;
    Object tableName = HBase.tableName(name);
    String builderType = "client.TableDescriptorBuilder";
    Object builder = method(builderType, "newBuilder", type("TableName")).invoke(null, tableName);
    for (String family : FAMILIES) {
      method(builderType, "setColumnFamily", type("client.ColumnFamilyDescriptor"))
          .invoke(
              builder,
              method("client.ColumnFamilyDescriptorBuilder", "of", String.class)
                  .invoke(null, family));
    }
    try (Closeable admin = hbase.admin()) {
      method("client.Admin", "createTable", type("client.TableDescriptor"))
          .invoke(admin, method(builderType, "build").invoke(builder));
      table = method("client.Connection", "getTable", type("TableName"))
          .invoke(method("client.Admin", "getConnection").invoke(admin), tableName);
    }
  }

  static CellClient create(HBase hbase, String name) throws SQLException {
    drop(hbase, name);
    return attempt(() -> new HBaseCells(hbase, name));
  }

  private static void drop(HBase hbase, String name) throws SQLException {
    if (hbase.administer("tableExists", name)) {
      hbase.administer("disableTable", name);
      hbase.administer("deleteTable", name);
    }
  }

  @Override
  public void put(List<Row> rows) throws SQLException {
    attempt(() -> {
      List<Object> puts = new ArrayList<>(rows.size());
      for (Row each : rows) {
        Object put = newPut.newInstance((Object) each.key());
        for (Put cell : each.cells()) {
          addColumn.invoke(put, cell.family().getBytes(UTF_8), cell.qualifier(), cell.value());
        }
        puts.add(put);
      }
      return puts.size() == 1 ? putOne.invoke(table, puts.get(0)) : putMany.invoke(table, puts);
    });
  }

  @Override
  public void get(byte[] key, Reader reader) throws SQLException {
    attempt(() -> {
      read(get.invoke(table, newGet.newInstance((Object) key)), reader);
      return true;
    });
  }

  @Override
  public void scan(Reader reader) throws SQLException {
    attempt(() -> {
      try (Closeable scanner = (Closeable) method("client.Table", "getScanner", type("client.Scan"))
          .invoke(table, type("client.Scan").getConstructor().newInstance())) {
        for (Object result : (Iterable<?>) scanner) {
          read(result, reader);
        }
      }
      return true;
    });
  }

  private void read(Object result, Reader reader) throws ReflectiveOperationException {
    for (Object cell : (Object[]) rawCells.invoke(result)) {
      reader.cell((byte[]) row.invoke(null, cell), (byte[]) qualifier.invoke(null, cell), (byte[])
          value.invoke(null, cell));
    }
  }

  @Override
  public void maintain() throws SQLException {
    hbase.administer("flush", name);
  }

  @Override
  public void close() throws SQLException {
    drop(hbase, name);
  }
}
