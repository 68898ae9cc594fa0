package io.bennu.conformance.hbase;

import io.bennu.cluster.base.Cell;
import io.bennu.conformance.cluster.OtherTables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** Makes and writes tables with HBase's own client. */
final class HBaseOtherTables implements OtherTables, AutoCloseable {
  /** A step that may fail as HBase's client does. */
  private interface Step {
    void run() throws IOException;
  }

  private final Connection connection;
  private final Admin admin;
  private final List<TableName> made = new ArrayList<>();

  /** It leaves the connection open. */
  HBaseOtherTables(Connection connection) throws IOException {
    this.connection = connection;
    admin = connection.getAdmin();
  }

  Connection connection() {
    return connection;
  }

  Admin admin() {
    return admin;
  }

  @Override
  public void create(String table, List<String> families, List<byte[]> splits) {
    TableName name = TableName.valueOf(table);
    var described = TableDescriptorBuilder.newBuilder(name)
        .setColumnFamilies(families.stream().map(HBaseOtherTables::family).toList())
        .build();
    run(() -> {
      if (!List.of(admin.listNamespaces()).contains(name.getNamespaceAsString())) {
        admin.createNamespace(
            NamespaceDescriptor.create(name.getNamespaceAsString()).build());
      }
      admin.createTable(described, splits.isEmpty() ? null : splits.toArray(byte[][]::new));
    });
    made.add(name);
  }

  private static ColumnFamilyDescriptor family(String name) {
    return ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(name))
        .setMaxVersions(3)
        .build();
  }

  @Override
  public void addFamily(String table, String family) {
    run(() -> admin.addColumnFamily(TableName.valueOf(table), family(family)));
  }

  @Override
  public void dropFamily(String table, String family) {
    run(() -> admin.deleteColumnFamily(TableName.valueOf(table), Bytes.toBytes(family)));
  }

  @Override
  public void put(String table, List<Cell> cells) {
    List<Put> puts = cells.stream()
        .map(cell -> new Put(cell.row())
            .addColumn(
                Bytes.toBytes(cell.family()), cell.qualifier(), cell.timestamp(), cell.value()))
        .toList();
    run(() -> {
      try (Table open = connection.getTable(TableName.valueOf(table))) {
        open.put(puts);
      }
    });
  }

  /** Moves each region, and so ends every open scanner. */
  @Override
  public void stir(String table, Random random) {
    run(() -> {
      for (RegionInfo region : admin.getRegions(TableName.valueOf(table))) {
        admin.move(region.getEncodedNameAsBytes());
      }
    });
  }

  @Override
  public void dropAll() {
    made.forEach(name -> run(() -> {
      if (admin.isTableEnabled(name)) {
        admin.disableTable(name);
      }
      admin.deleteTable(name);
    }));
    made.clear();
  }

  private static void run(Step step) {
    try {
      step.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    admin.close();
  }
}
