package io.bennu.bench.client;

/** A group of like operations. It decides their goal, and their line in the chart. */
public enum Kind {
  READ("Reads by key or index"),
  WRITE("Small commits"),
  YCSB("YCSB A to F"),
  LOAD("Loads"),
  BULK("Bulk changes, index builds"),
  SCAN("Scans"),
  FETCH("Large results"),
  TPCH("TPC-H"),
  SESSION("New statements, metadata"),
  CELLS("Cell API"),
  START("Start-up"),
  /** Bennu races these against itself. */
  OWN("History and growth"),
  SPACE("Disk space");

  private final String title;

  Kind(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }
}
