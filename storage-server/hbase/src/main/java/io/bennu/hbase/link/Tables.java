package io.bennu.hbase.link;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.cluster.oracle.Oracle;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.ConcurrentTableModificationException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.InvalidFamilyOperationException;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.NamespaceExistException;
import org.apache.hadoop.hbase.NamespaceNotFoundException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.util.Bytes;

/** Makes, lists and drops Bennu's tables. Each step may be repeated, also by two at once. */
public final class Tables {
  private static final String MARK = "BENNU";

  /** Of one row's family, by one read. It holds the largest request, and fits a small heap. */
  private static final int MAX_READ_BYTES = 320 << 20;

  private Tables() {}

  /** Whether the table belongs to a Bennu database, which its namespace then names. */
  public static boolean isBennus(TableDescriptor table) {
    return table.getValue(MARK) != null;
  }

  /** Returns whether the table now serves. */
  static boolean create(Admin admin, TableName name, List<String> families, List<Key> splits)
      throws IOException {
    byte[][] cuts = splits.stream()
        .filter(split -> !split.isMax() && split.compareTo(Envelope.FIRST_ROW) > 0)
        .distinct()
        .map(Key::bytes)
        .toArray(byte[][]::new);
    try {
      if (cuts.length == 0) {
        admin.createTable(describe(name, families));
      } else {
        admin.createTable(describe(name, families), cuts);
      }
      return true;
    } catch (NamespaceNotFoundException e) {
      createNamespace(admin, name.getNamespaceAsString());
      return false;
    } catch (TableExistsException e) {
      return admin.isTableAvailable(name) && addFamilies(admin, name, families);
    }
  }

  private static void createNamespace(Admin admin, String namespace) throws IOException {
    try {
      admin.createNamespace(NamespaceDescriptor.create(namespace).build());
    } catch (NamespaceExistException expected) {
      // Another client was quicker.
    }
  }

  private static boolean addFamilies(Admin admin, TableName name, List<String> families)
      throws IOException {
    TableDescriptor present = admin.getDescriptor(name);
    if (!isBennus(present)) {
      throw SqlError.TABLE_EXISTS.with(
          "HBase has a table %s that Bennu did not create. Give the database another namespace."
              .formatted(name));
    }
    for (String family : families) {
      if (!present.hasColumnFamily(Bytes.toBytes(family))) {
        try {
          admin.addColumnFamily(name, describe(family));
        } catch (InvalidFamilyOperationException | ConcurrentTableModificationException e) {
          return false; // Another client was quicker.
        }
      }
    }
    return true;
  }

  private static TableDescriptor describe(TableName name, List<String> families) {
    boolean fixed = name.getQualifierAsString().equals(Oracle.TABLE);
    return TableDescriptorBuilder.newBuilder(name)
        .setValue(MARK, "1")
        .setValue(HConstants.TABLE_MAX_ROWSIZE_KEY, Integer.toString(MAX_READ_BYTES))
        // A compaction would otherwise hold ten cells at once, however large.
        .setValue(HConstants.COMPACTION_KV_MAX, "2")
        .setSplitEnabled(!fixed)
        .setColumnFamilies(families.stream().map(Tables::describe).toList())
        .build();
  }

  /** Rows are found in a block by bisection, and cells are read where they lie. */
  private static ColumnFamilyDescriptor describe(String family) {
    return ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(family))
        .setMaxVersions(Integer.MAX_VALUE)
        .setBloomFilterType(BloomType.ROW)
        .setDataBlockEncoding(DataBlockEncoding.ROW_INDEX_V1)
        .build();
  }

  static void drop(Admin admin, TableName name) throws IOException {
    try {
      if (isBennus(admin.getDescriptor(name))) {
        disable(admin, name);
        admin.deleteTable(name);
      }
    } catch (TableNotFoundException expected) {
      // It is gone already.
    }
  }

  private static void disable(Admin admin, TableName name) throws IOException {
    try {
      admin.disableTable(name);
    } catch (TableNotEnabledException expected) {
      // An earlier drop came this far.
    }
  }

  static List<String> list(Admin admin, String namespace) throws IOException {
    try {
      return admin.listTableDescriptorsByNamespace(Bytes.toBytes(namespace)).stream()
          .filter(Tables::isBennus)
          .map(table -> table.getTableName().getQualifierAsString())
          .toList();
    } catch (NamespaceNotFoundException e) {
      return List.of();
    }
  }
}
