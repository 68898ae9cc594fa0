package io.bennu.conformance.cluster;

import io.bennu.cluster.base.Cell;
import java.util.List;
import java.util.Random;

/** What a program that knows nothing of Bennu does to a cluster's tables. */
public interface OtherTables {
  /** Its families keep three versions. */
  void create(String table, List<String> families, List<byte[]> splits);

  void addFamily(String table, String family);

  void dropFamily(String table, String family);

  void put(String table, List<Cell> cells);

  /** Splits or moves one of its regions. */
  void stir(String table, Random random);

  /** Drops those that it has created. */
  void dropAll();
}
