package io.bennu.conformance.history;

/** A declared or dynamic column. One that is dropped and added again has another generation. */
record Column(String family, String name, String type, long generation) {
  static final Column MARKER = new Column("P", "_0", "", 0);

  String definition() {
    return this + " " + type;
  }

  @Override
  public String toString() {
    return family + "." + name;
  }
}
