package io.bennu.bench.dialect;

/** A column. Those with no family make up the primary key, in their order. */
public record Column(String family, String name, String type) {
  public static Column key(String name, String type) {
    return new Column("", name, type);
  }

  boolean isKey() {
    return family.isEmpty();
  }
}
