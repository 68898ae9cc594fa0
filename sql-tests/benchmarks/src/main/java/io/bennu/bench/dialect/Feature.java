package io.bennu.bench.dialect;

/** Something that an operation needs, and that not every database has. */
public enum Feature {
  TRANSACTIONS("transactions"),
  SERIALIZABLE("serializable isolation"),
  WINDOWS("window functions"),
  TPCH("syntax for TPC-H's queries as they are written"),
  CELLS("API for cells"),
  HISTORY("FOR SYSTEM_TIME or change feed"),
  LOADER("loader of files in this race"),
  SPACE("known way to give a table's size"),
  COMMAND_LINE("bennu command");

  private final String noun;

  Feature(String noun) {
    this.noun = noun;
  }

  public String lack() {
    return "no " + noun;
  }
}
